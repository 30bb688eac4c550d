import yargs, { type Argv } from "yargs";
import { CheckpointError } from "../support/errors.ts";
import { didYouMean, nearest } from "../support/nearest.ts";
import type { Command, Invocation } from "./command.ts";
import { GLOBAL_OPTIONS, type Option, type Values } from "./options.ts";

type OptionSet = Record<string, Option<unknown>>;

/** Every word stays the text that was typed: `1e3` and `help` are task names like any other. */
export function parserFor(options: OptionSet): Argv {
  const declarations = Object.entries(options).map(([name, { declaration }]) => [
    name,
    declaration,
  ]);
  return yargs()
    .locale("en")
    .help(false)
    .version(false)
    .exitProcess(false)
    .parserConfiguration({
      "parse-numbers": false,
      "parse-positional-numbers": false,
      "populate--": true,
      "dot-notation": false,
      "camel-case-expansion": false,
      "unknown-options-as-args": true,
    })
    .options(Object.fromEntries(declarations));
}

/** The command's name is the first word that is neither a flag nor the folder of `-C`. */
export function splitOffName(args: string[]): { name: string | undefined; others: string[] } {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const at = args
    .slice(0, end)
    .findIndex((word, index) => !word.startsWith("-") && args[index - 1] !== "-C");
  return { name: args[at], others: args.filter((_, index) => index !== at) };
}

export interface Parsed extends Invocation<Record<string, unknown>> {
  globals: Values<typeof GLOBAL_OPTIONS>;
}

export function parseArguments(args: string[], options: OptionSet): Parsed {
  const argv = parserFor({ ...GLOBAL_OPTIONS, ...options }).parseSync(args);
  const read = <O extends OptionSet>(set: O): Values<O> => {
    const values = Object.entries(set).map(([name, option]) => [
      name,
      option.read(argv[name], spelled(name)),
    ]);
    return Object.fromEntries(values);
  };
  const rest = Array.isArray(argv["--"]) ? argv["--"].map(String) : [];
  return { words: argv._.map(String), rest, options: read(options), globals: read(GLOBAL_OPTIONS) };
}

export function isFlag(word: string): boolean {
  return /^--?[^\s-]\S*$|^--[^\s=]+=/.test(word);
}

/** The flag that a mistyped one was probably meant to be. */
export function flagNear(word: string, options: OptionSet): string | undefined {
  const flags = Object.keys({ ...GLOBAL_OPTIONS, ...options }).map(spelled);
  return word.startsWith("--") ? nearest(word.split("=")[0] ?? "", flags) : undefined;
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
  [["remove", "rm", "delete"], " To remove a task, delete it from checks/registry.json."],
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

export function requireWordCount({ name, words: pattern }: Command, words: string[]): void {
  const slots: string[] = pattern.split(" -- ")[0]?.match(/<.*?>|\[.*?\]/g) ?? [];
  const usage = `Usage: ${["checkpoint", name, pattern].join(" ").trim()}`;
  const missing = slots.filter((slot) => slot.startsWith("<"))[words.length];
  if (missing) throw new CheckpointError("usage", `${missing} is missing. ${usage}`);
  const extra = slots.at(-1)?.includes("..") ? undefined : words[slots.length];
  if (extra !== undefined)
    throw new CheckpointError("usage", `Unexpected argument "${extra}". ${usage}`);
}

export function spelled(name: string): string {
  return name.length === 1 ? `-${name}` : `--${name}`;
}
