import { posix } from "node:path";
import { commandsIn } from "../shell/parse.ts";

const MANAGER = /^(npm|pnpm|yarn|bun)(?:\.cmd|\.exe)?$/;
const MOST_CALLS = 10;
/** With a pipe, a redirection or a subshell, the last word may not be the last command's. */
const NOT_A_PLAIN_LIST = /(?<!&)&(?!&)|[|<>()`#\n]/;
const QUOTED = /"[^"]*"|'[^']*'/g;

export interface ScriptRun {
  manager: string;
  text: string;
}

/** The script that a command such as `npm run unit` starts in its own package, if it does. */
export function scriptRunBy(words: string[], scripts: Map<string, string>): ScriptRun | undefined {
  const own = words.slice(
    Math.max(
      0,
      words.findIndex((word) => !/^\w+=/.test(word)),
    ),
  );
  const manager = MANAGER.exec(posix.basename(own[0] ?? ""))?.[1];
  const end = own.includes("--") ? own.indexOf("--") : own.length;
  const rest = own
    .slice(1, end)
    .filter((word) => !/^(-s|--silent|--if-present|--ignore-scripts|--config\..*)$/.test(word));
  const isExplicit = /^run(-script)?$/.test(rest[0] ?? "");
  const [name = "", ...others] = isExplicit ? rest.slice(1) : rest;
  // `bun test` is bun's own runner, and npm's other flags can choose another package.
  if (!manager || (manager === "bun" && !isExplicit)) return undefined;
  if (manager === "npm" && others.some((word) => word.startsWith("-"))) return undefined;
  const text = scripts.get(name);
  return text === undefined ? undefined : { manager, text };
}

export interface Forwarding {
  /** The command that receives what is appended to the task's argv. */
  words: string[];
  /** What must come first: a `--` for each npm on the way. */
  separators: string[];
}

/** A package manager appends arguments to a script's text, so only its last command gets them. */
export function forwardingOf(argv: string[], scripts: Map<string, string>): Forwarding | undefined {
  const separators: string[] = [];
  let words = argv;
  for (let calls = 0; calls < MOST_CALLS; calls++) {
    const script = scriptRunBy(words, scripts);
    if (!script) return { words, separators };
    if (script.manager === "npm" && !words.includes("--")) separators.push("--");
    const last = commandsIn(script.text, ".").at(-1);
    const isPlain = !NOT_A_PLAIN_LIST.test(script.text.replace(QUOTED, ""));
    if (last?.folder !== "." || !isPlain) return undefined;
    words = last.words;
  }
  return undefined;
}
