import { join } from "node:path";
import { textAt } from "../../support/optional-files.ts";
import type { EcosystemEnvironment } from "../environment-types.ts";

export const goEnvironment: EcosystemEnvironment = {
  name: "Go",
  programs: /^(go|gofmt|gotestsum|golangci-lint|staticcheck)$/,
  projectFiles: ["go.mod", "go.work"],
  variables: ["GOROOT", "GOTOOLCHAIN", "GOOS", "GOARCH"],
  lockfiles: ["go.sum", "go.work", "go.work.sum"],
  toolchain: () => [{ command: "go" }],

  versionOf(location) {
    if (!/[\\/]go(fmt)?(\.exe)?$/.test(location)) return undefined;
    return { version: /^go(\S+)/.exec(textAt(join(location, "../../VERSION")) ?? "")?.[1] };
  },
};
