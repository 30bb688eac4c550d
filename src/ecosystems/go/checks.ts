import type { Folder } from "../discovery/project-files.ts";
import type { Context, Ecosystem, Found, Origin, Proposal } from "../discovery/types.ts";
import { GO_PROGRAMS } from "./programs.ts";

export const GO: Ecosystem = { manifest: /^go\.(mod|work)$/, programs: GO_PROGRAMS, propose };

function propose(folder: Folder, { ciCalls }: Context): Found {
  const file = ["go.work", "go.mod"].find((name) => folder.has(name));
  const [, ...above] = folder.upToRoot();
  const isInWorkspace = above.some((top) =>
    modulesOf(top).some((path) => top.fromRoot(path) === folder.path),
  );
  if (!file || isInWorkspace) return {};

  // `./...` stops at the border of a module, so a workspace's modules are named one by one.
  const packages = (file === "go.work" ? modulesOf(folder) : ["."]).map((path) => `${path}/...`);
  const check = (origin: Origin, ...words: string[]): Proposal => ({
    command: { words, folder: folder.path },
    origin,
    source: folder.fromRoot(file),
  });
  // CI has to wrap gofmt in a shell test, such as `test -z "$(gofmt -l .)"`.
  const inCi = ciCalls.filter((call) => call.folder === folder).map(({ line }) => line);
  const gofmt = inCi
    .map((line) => /\bgofmt((?: -\w+)* -[ld]\b(?: -\w+)*)/.exec(line)?.[1])
    .find(Boolean);
  const simplifies = gofmt?.includes("-s") ? ["-s"] : [];
  const proposals = [
    gofmt !== undefined &&
      !folder.has("vendor/modules.txt") &&
      check("default", "gofmt", "-l", ...simplifies, "."),
    folder.matching(/^\.golangci\.\w+$/).length > 0 && check("default", "golangci-lint", "run"),
    check("guess", "go", "vet", ...packages),
    check("default", "go", "test", ...packages),
  ];
  return { proposals: proposals.filter((proposal) => proposal !== false) };
}

function modulesOf(folder: Folder): string[] {
  const uses = folder.text("go.work").matchAll(/^[ \t]*(?:use\s+)?(\.(?:\/\S*)?)(?=\s|$)/gm);
  return [...uses].map(([, path = ""]) => path.replace(/\/$/, ""));
}
