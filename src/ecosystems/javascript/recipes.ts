import { commandLine } from "../../support/text.ts";
import type { Folder } from "../discovery/project-files.ts";
import type { Recipe } from "../discovery/types.ts";
import { type Command, commandsIn, folderAt } from "../shell/parse.ts";
import { type Package, packageAround, packageManagerOf } from "./package-json.ts";
import { MANAGERS, managerCall, SCRIPT_RUNNERS, WORKSPACE_RUNNERS } from "./script-calls.ts";
import { selectedBy, workspaceAround } from "./workspaces.ts";

const PLACEHOLDER = /^\s*$|^echo\b[^&|;]*no tests? specified/i;
/** These name the manager's own command, even where a script has that name. */
const BUILT_IN = /^(bun (test|build)|(npm|pnpm|yarn) (publish|pack|version|audit))\b/;

export function scriptRecipe(words: string[], folder: Folder): Recipe | undefined {
  const [program = "", ...rest] = words;
  if (BUILT_IN.test(words.join(" "))) return undefined;
  if (MANAGERS.test(program) || (program === "node" && rest[0] === "--run")) {
    return managerRecipe(program, rest, folder);
  }
  const pkg =
    SCRIPT_RUNNERS.test(program) || WORKSPACE_RUNNERS.test(program)
      ? packageAround(folder)
      : undefined;
  if (!pkg) return undefined;
  if (WORKSPACE_RUNNERS.test(program)) {
    const filters = rest.flatMap((word) => /^--(?:filter|scope)=(.*)/.exec(word)?.[1] ?? []);
    return inMembers(
      pkg,
      rest.flatMap((word) => word.replace(/^--\w+=/, "").split(",")),
      filters,
    );
  }
  const requests = rest.filter((word) => !word.startsWith("-"));
  const commands = requests.flatMap((request) => {
    const [, pattern] = /^(?:npm|pnpm|yarn|bun):(.*)/.exec(request) ?? [];
    if (program !== "concurrently") return matchingScripts(pkg, request);
    return pattern
      ? matchingScripts(pkg, pattern.replace("*", "**"))
      : commandsIn(request, folder.path);
  });
  return { commands };
}

/** `npx jest`, `pnpm exec jest` and `yarn jest` give `jest`; `c8 npm test` gives `npm test`. */
export function withoutLauncher(words: string[]): string[] | undefined {
  const [program = "", second = ""] = words;
  const from = (start: number): string[] | undefined => {
    const at = words.findIndex((word, index) => index >= start && !word.startsWith("-"));
    const [name = "", ...args] = words.slice(at);
    return at < 0 ? undefined : [name.replace(/(?<=.)@.*/, "").replace("@biomejs/", ""), ...args];
  };
  if (/^(npx|pnpx|bunx)$/.test(program)) return from(1);
  if (/^(\.\/)?node_modules\/\.bin\//.test(program))
    return [program.replace(/^.*\//, ""), ...words.slice(1)];
  if (MANAGERS.test(program) && /^(exec|x|dlx)$/.test(second)) return from(2);
  const isOwnCommand =
    /^(-.*|ci|i|install|add|link|config|set|cache|store|ls|list|why|rebuild|prune|publish|pack|version|audit|dedupe|workspaces?)$/;
  if (/^(yarn|pnpm)$/.test(program) && !isOwnCommand.test(second))
    return from(second === "run" ? 2 : 1);
  const manager = words.findIndex((word) => MANAGERS.test(word) || SCRIPT_RUNNERS.test(word));
  return /^(c8|nyc|dotenv|dotenvx|env-cmd)$/.test(program) && manager > 0
    ? words.slice(manager)
    : undefined;
}

function managerRecipe(program: string, rest: string[], start: Folder): Recipe | undefined {
  const call = managerCall(rest, start.path);
  const { script } = call;
  const pkg = packageAround(start.tree.folder(folderAt(call.folder, ".")));
  if (!pkg || script === undefined) return undefined;
  // npm keeps for itself the flags that come before `--`.
  const passed = rest.includes("--") ? rest.slice(rest.indexOf("--") + 1) : [];
  const args = [
    ...call.args.filter((word) => program !== "npm" || !word.startsWith("-")),
    ...passed,
  ];
  if (call.inWorkspaces) {
    const recipe = inMembers(pkg, [script], call.filters, args);
    return workspaceAround(pkg.folder) && recipe;
  }

  const pattern = /^\/(.+)\/$/.exec(script)?.[1];
  if (pattern !== undefined)
    return { commands: scriptsLike(pkg, pattern).map((name) => runScript(pkg, name, args)) };

  const body = pkg.scripts.get(script);
  if (body === undefined) return undefined;
  const manager = packageManagerOf(pkg);
  if (pkg.folder !== start) return { commands: [runScript(pkg, script, args)], isWrapper: true };
  const hook = (name: string): Command[] =>
    pkg.scripts.has(name) && !rest.includes("--ignore-scripts") ? [runScript(pkg, name)] : [];
  return {
    name: script,
    argv: [
      manager,
      "run",
      script,
      ...(manager === "npm" && args.length > 0 ? ["--"] : []),
      ...args,
    ],
    commands: [
      ...hook(`pre${script}`),
      ...commandsIn(`${body} ${commandLine(args)}`, pkg.folder.path),
      ...hook(`post${script}`),
    ],
    obstacle: PLACEHOLDER.test(body) ? "it is a placeholder" : undefined,
  };
}

function inMembers(pkg: Package, names: string[], filters: string[], args: string[] = []): Recipe {
  const workspace = workspaceAround(pkg.folder);
  const commands = (workspace ? selectedBy(filters, workspace) : []).flatMap((member) =>
    names
      .filter((name) => !PLACEHOLDER.test(member.scripts.get(name) ?? ""))
      .map((name) => runScript(member, name, args)),
  );
  return { commands, isIndivisible: true, isFanOut: true };
}

/** As npm-run-all reads `lint:* -- --fix`: one star stops at a colon, and two do not. */
function matchingScripts(pkg: Package, request: string): Command[] {
  const [pattern = "", ...args] = request.split(/\s+/).filter((word) => word !== "--");
  const source = pattern
    .replace(/[^\w*]/g, "\\$&")
    .replace(/\*+/g, (stars) => (stars === "*" ? "[^:]*" : ".*"));
  const names = [...pkg.scripts.keys()].filter((name) => new RegExp(`^${source}$`).test(name));
  return names.map((name) => runScript(pkg, name, args));
}

/** pnpm takes a regular expression for a name, as in `pnpm run /^test:/`. */
function scriptsLike({ scripts }: Package, pattern: string): string[] {
  try {
    const expression = new RegExp(pattern);
    return [...scripts.keys()].filter((name) => expression.test(name));
  } catch {
    return [];
  }
}

function runScript({ folder }: Package, name: string, args: string[] = []): Command {
  return {
    words: ["npm", "run", name, ...(args.length > 0 ? ["--", ...args] : [])],
    folder: folder.path,
  };
}
