import { CheckpointError } from "../support/errors.ts";
import { didYouMean, nearest } from "../support/nearest.ts";
import type { Command } from "./command.ts";
import { GLOBAL_OPTIONS, type OptionSet, spelled } from "./options.ts";

export const NO_COMMAND = { name: "", options: {} };

/** The flag that a mistyped one was probably meant to be. */
export function flagNear(word: string, options: OptionSet): string | undefined {
  const flags = Object.keys({ ...GLOBAL_OPTIONS, ...options }).map(spelled);
  const [typed = ""] = word.split("=");
  if (!typed.startsWith("--")) return flags.find((flag) => flag === `-${typed}`);
  // Short names are close to each other: `--grep` is two edits from `--rev`, and no typo of it.
  const withSameInitial = flags.filter((flag) => flag.startsWith(typed.slice(0, 3)));
  return nearest(typed, withSameInitial);
}

export function unknownFlag(
  word: string,
  command: Pick<Command, "name" | "options">,
): CheckpointError {
  const near = flagNear(word, command.options);
  const advice = near
    ? `Did you mean ${near}?`
    : `See: ${["checkpoint", command.name, "--help"].filter(Boolean).join(" ")}`;
  return new CheckpointError("usage", `Unknown flag ${word.split("=")[0]}. ${advice}`);
}

const OTHER_TOOLS_WORDS: [words: string[], advice: string][] = [
  [["list", "ls", "tasks"], " To list the tasks, use: checkpoint status"],
  [["rm", "delete"], " To remove a task, use: checkpoint remove <task>"],
  [["version"], " Did you mean --version?"],
];

export function unknownCommand(name: string, commands: readonly Command[]): CheckpointError {
  const guess = didYouMean(
    name,
    commands.map((command) => command.name),
  );
  const advice =
    OTHER_TOOLS_WORDS.find(([words]) => words.includes(name))?.[1] ??
    (guess || " To run a task, use: checkpoint run <task>. See: checkpoint --help");
  return new CheckpointError("usage", `Unknown command "${name}".${advice}`);
}

/** Names the likeliest mistake: the flag in `--profle quick status`, the name in `--all rnu`. */
export function noCommandAmong(words: string[], commands: readonly Command[]): CheckpointError {
  const [first = ""] = words;
  if (!first.startsWith("-")) return unknownCommand(first, commands);
  const named = commands.find(({ name }) => words.includes(name));
  const isKnownFlag = commands.some(({ options }) => Object.hasOwn(options, first.slice(2)));
  if (named || !isKnownFlag) return unknownFlag(first, named ?? NO_COMMAND);
  const names = commands.map(({ name }) => name);
  const mistyped = words.findLast((word) => !word.startsWith("-") && nearest(word, names));
  if (mistyped !== undefined) return unknownCommand(mistyped, commands);
  return new CheckpointError("usage", `${first} needs a command. See: checkpoint --help`);
}

function slotsOf({ words }: Command): string[] {
  return words.split(" -- ")[0]?.match(/<.*?>|\[.*?\]/g) ?? [];
}

export function mostWordsOf(command: Command): number {
  const slots = slotsOf(command);
  return slots.at(-1)?.includes("..") ? Infinity : slots.length;
}

export function requireWordCount(command: Command, words: string[]): void {
  const usage = `Usage: ${["checkpoint", command.name, command.words].join(" ").trim()}`;
  const missing = slotsOf(command).filter((slot) => slot.startsWith("<"))[words.length];
  if (missing) throw new CheckpointError("usage", `${missing} is missing. ${usage}`);
  const extra = words[mostWordsOf(command)];
  if (extra !== undefined)
    throw new CheckpointError("usage", `Unexpected argument "${extra}". ${usage}`);
}
