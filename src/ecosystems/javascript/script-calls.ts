import { posix } from "node:path";
import { Glob } from "../../inputs/glob.ts";

const MANAGERS = /^(npm|pnpm|yarn|bun)$/;
/** Programs whose arguments are names of scripts. */
const SCRIPT_RUNNERS = /^(npm-run-all2?|run-[sp]|concurrently)$/;
const WORKSPACE_RUNNERS = /^(turbo|lerna|nx)$/;
const WORKSPACE_WORDS =
  /^(-w|-ws|-r|-F|--workspaces?|--recursive|--filter|workspaces?|recursive)(=|$)/;
const FOLDER_FLAGS = /^(?:--prefix|--dir|--cwd|-C)(?:=(.*))?$/;
/** What follows one of these is a program or a package, and no script. */
const NO_SCRIPT_FOLLOWS = /^(exec|x|dlx|install|ci|add)$/;
const ALIASES = new Map([
  ["t", "test"],
  ["tst", "test"],
  ["it", "test"],
  ["cit", "test"],
  ["install-test", "test"],
  ["install-ci-test", "test"],
]);
const WORD = /(?:"[^"]*"|'[^']*'|[^\s"';&|()])+|[;&|()\n]/g;

/** A request to run scripts, read from a command without running it. */
export interface ScriptCall {
  /** Words that may name a script. `*` is a wildcard. */
  names: string[];
  /** Relative to the root. */
  folder: string;
  inWorkspaces: boolean;
}

export interface Command {
  words: string[];
  folder: string;
}

/** The commands of a line of shell, each with the folder that `cd` has led to. */
export function commandsIn(line: string, start: string): Command[] {
  const lists: string[][] = [[]];
  for (const [word] of line.matchAll(WORD)) {
    if (/^[;&|()\n]$/.test(word)) lists.push([]);
    else lists.at(-1)?.push(word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
  }
  let folder = start;
  return lists.flatMap((words) => {
    if (words[0] !== "cd") return words.length > 0 ? [{ words, folder }] : [];
    folder = posix.join(folder, words[1] ?? ".");
    return [];
  });
}

/** A word that may name a script is included: callers ignore the names that no script has. */
export function callsIn({ words, folder }: Command): ScriptCall[] {
  const calls: ScriptCall[] = [];
  for (const [at, word] of words.entries()) {
    const program = posix.basename(word).replace(/\.(cmd|exe)$|@[^@]*$/i, "");
    const rest = words.slice(at + 1);
    if (/\s/.test(word)) {
      // A quoted command, as in `sh -c "npm test"`.
      calls.push(...commandsIn(word, folder).filter(isShorterThan(word)).flatMap(callsIn));
    } else if (MANAGERS.test(program) || (program === "node" && rest.includes("--run"))) {
      calls.push(managerCall(rest, folder));
    } else if (SCRIPT_RUNNERS.test(program) || WORKSPACE_RUNNERS.test(program)) {
      const names = rest.map((name) => name.replace(/^(npm|pnpm|yarn|bun):|^--\w+=|\s.*/gs, ""));
      calls.push({ names, folder, inWorkspaces: WORKSPACE_RUNNERS.test(program) });
    }
  }
  return calls;
}

/** The scripts that a call runs, with their pre and post scripts. */
export function calledAmong(
  scripts: Map<string, string>,
  { names }: ScriptCall,
): [string, string][] {
  const patterns = Glob.of(names.filter((name) => name.includes("*")));
  const called = [...scripts.keys()].filter(
    (name) => names.includes(name) || patterns.matches(name),
  );
  const withHooks = new Set(called.flatMap((name) => [`pre${name}`, name, `post${name}`]));
  return [...scripts].filter(([name]) => withHooks.has(name));
}

/** The names of those `scripts` that a line of shell runs. */
export function scriptsCalledIn(line: string, scripts: Map<string, string>): string[] {
  const calls = commandsIn(line, ".").flatMap(callsIn);
  return calls.flatMap((call) => calledAmong(scripts, call)).map(([name]) => name);
}

/** None if the text is not valid JSON. */
export function scriptsIn(packageText: string): Map<string, string> {
  try {
    const entries: [string, unknown][] = Object.entries(JSON.parse(packageText).scripts ?? {});
    return new Map(entries.map(([name, text]) => [name, String(text)]));
  } catch {
    return new Map();
  }
}

function managerCall(args: string[], start: string): ScriptCall {
  const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const call: ScriptCall = { names: [], folder: start, inWorkspaces: false };
  for (const [at, word] of own.entries()) {
    const isScriptName = /^run(-script)?$/.test(own[at - 1] ?? "");
    if (NO_SCRIPT_FOLLOWS.test(word) && !isScriptName) break;
    const folderFlag = FOLDER_FLAGS.exec(word);
    if (folderFlag) call.folder = posix.join(start, folderFlag[1] ?? own[at + 1] ?? ".");
    else if (WORKSPACE_WORDS.test(word)) call.inWorkspaces = true;
    else call.names.push((isScriptName ? undefined : ALIASES.get(word)) ?? word);
  }
  return call;
}

/** Ends the search where splitting a word gives that word again. */
function isShorterThan(text: string): (command: Command) => boolean {
  return ({ words }) => words.every((word) => word.length < text.length);
}
