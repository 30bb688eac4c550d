import { posix } from "node:path";
import { Glob } from "../../inputs/glob.ts";
import { append } from "../../support/lists.ts";
import { type Command, commandsIn } from "../shell/parse.ts";

export const MANAGERS = /^(npm|pnpm|yarn|bun)$/;
/** Programs whose arguments are names of scripts. */
export const SCRIPT_RUNNERS = /^(npm-run-all2?|run-[sp]|concurrently)$/;
export const WORKSPACE_RUNNERS = /^(turbo|lerna|nx)$/;
const WORKSPACE_WORDS =
  /^(-w|-ws|-r|-F|--workspaces?|--recursive|--filter|workspaces?|recursive)(=|$)/;
const FILTER_FLAGS = /^(?:-w|-F|--workspace|--filter|workspace)(?:=(.*))?$/;
/** These, and the value after them, may stand before the script's name. */
const VALUE_FLAGS =
  /^(--loglevel|--reporter|--workspace-concurrency|--jobs|-j|--include|--exclude|--from)$/;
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

/** In one command. Each reads all the words after it, so thousands would take minutes. */
const MOST_RUNNERS = 20;

/** A request to run scripts, read from a command without running it. */
export interface ScriptCall {
  /** Words that may name a script. `*` is a wildcard. */
  names: string[];
  /** Relative to the root. */
  folder: string;
  inWorkspaces: boolean;
}

/** A word that may name a script is included: callers ignore the names that no script has. */
export function callsIn({ words, folder }: Command): ScriptCall[] {
  const calls: ScriptCall[] = [];
  const runFlagAt = words.lastIndexOf("--run");
  let runners = 0;
  for (const [at, word] of words.entries()) {
    const program = posix.basename(word).replace(/\.(cmd|exe)$|@[^@]*$/i, "");
    if (/\s/.test(word)) {
      // A quoted command, as in `sh -c "npm test"`.
      append(calls, commandsIn(word, folder).filter(isShorterThan(word)).flatMap(callsIn));
      continue;
    }
    const isManager = MANAGERS.test(program) || (program === "node" && at < runFlagAt);
    const isRunner = isManager || SCRIPT_RUNNERS.test(program) || WORKSPACE_RUNNERS.test(program);
    if (!isRunner || ++runners > MOST_RUNNERS) continue;
    const rest = words.slice(at + 1);
    if (isManager) {
      calls.push(managerCall(rest, folder));
    } else {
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

/** None if the text is not valid JSON. */
export function scriptsIn(packageText: string): Map<string, string> {
  try {
    const entries: [string, unknown][] = Object.entries(JSON.parse(packageText).scripts ?? {});
    return new Map(entries.map(([name, text]) => [name, String(text)]));
  } catch {
    return new Map();
  }
}

/** What npm, pnpm, yarn, bun or `node --run` is asked to do. */
export interface ManagerCall extends ScriptCall {
  /** The word in the place of a script's name, and what is passed on to that script. */
  script: string | undefined;
  args: string[];
  /** Which workspace packages; all of them if there is none. */
  filters: string[];
}

export function managerCall(words: string[], start: string): ManagerCall {
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  const call: ManagerCall = {
    names: [],
    folder: start,
    inWorkspaces: false,
    script: undefined,
    args: [],
    filters: [],
  };
  let isValue = false;
  for (const [at, word] of words.slice(0, end).entries()) {
    const isScriptName = /^run(-script)?$/.test(words[at - 1] ?? "");
    if (NO_SCRIPT_FOLLOWS.test(word) && !isScriptName) break;
    const [folderFlag, filterFlag] = [FOLDER_FLAGS.exec(word), FILTER_FLAGS.exec(word)];
    if (folderFlag) call.folder = posix.join(start, folderFlag[1] ?? words[at + 1] ?? ".");
    else if (WORKSPACE_WORDS.test(word)) call.inWorkspaces = true;
    else {
      const name = (isScriptName ? undefined : ALIASES.get(word)) ?? word;
      call.names.push(name);
      if (!isValue && call.script !== undefined) call.args.push(word);
      else if (!isValue && !/^(-|(run|run-script|foreach)$)/.test(word)) call.script = name;
    }
    if (filterFlag) call.filters.push(filterFlag[1] ?? words[at + 1] ?? "");
    isValue = (folderFlag ?? filterFlag) ? !word.includes("=") : VALUE_FLAGS.test(word);
  }
  return call;
}

/** Ends the search where splitting a word gives that word again. */
function isShorterThan(text: string): (command: Command) => boolean {
  return ({ words }) => words.every((word) => word.length < text.length);
}
