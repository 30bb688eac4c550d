import { inOtherFolder } from "../discovery/other-folder.ts";
import type { Folder } from "../discovery/project-files.ts";
import type { Call, Context, Ecosystem, Found, Origin, Proposal } from "../discovery/types.ts";
import { GO_PROGRAMS } from "./programs.ts";

export const GO: Ecosystem = {
  manifest: /^go\.(mod|work)$/,
  programs: GO_PROGRAMS,
  recipeOf: (words, folder) =>
    words[0] === "go"
      ? inOtherFolder(words, folder, { flag: /^-C$/, manifest: "go.mod" })
      : undefined,
  propose,
};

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
  const gofmt = gofmtFlagsIn(ciCalls.filter((call) => call.folder === folder));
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

/** CI has to wrap gofmt in a shell test, such as `test -z "$(gofmt -l .)"`, or compare the files. */
function gofmtFlagsIn(calls: Call[]): string | undefined {
  const compares = calls.some(({ line }) => /^git diff\b.*--(exit-code|quiet)/.test(line));
  const flags = calls.map(({ line, command }) => {
    const [, given] = /\b(?:gofmt|go fmt)\b((?: -\w+)*)/.exec(line) ?? [];
    const isRead = / -[ld]\b/.test(given ?? "") || command.isRedirected || line.includes("$(");
    return isRead || compares ? given : undefined;
  });
  return flags.find((each) => each !== undefined);
}

function modulesOf(folder: Folder): string[] {
  const uses = folder.text("go.work").matchAll(/^[ \t]*(?:use\s+)?(\.(?:\/\S*)?)(?=\s|$)/gm);
  return [...uses].map(([, path = ""]) => path.replace(/\/$/, ""));
}
