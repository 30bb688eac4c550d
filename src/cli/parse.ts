import { Parser } from "yargs/helpers";
import type { Command, Invocation } from "./command.ts";
import {
  GLOBAL_OPTIONS,
  needsValue,
  type OptionSet,
  spelled,
  takesNoValue,
  type Values,
} from "./options.ts";
import { respelled } from "./spellings.ts";
import { NO_COMMAND, unknownFlag } from "./usage-errors.ts";

type Words = ReturnType<typeof Parser>;

export interface Parsed extends Invocation<Record<string, unknown>> {
  globals: Values<typeof GLOBAL_OPTIONS>;
}

export interface CommandLine {
  /** Undefined if no word names a command. */
  command: Command | undefined;
  /**
   * Throws at a mistake in a flag. Unknown flags are left among the words. A `true` or `false` after
   * a switch is its value, unless it is one of `taskNames`.
   */
  read(taskNames?: readonly string[]): Parsed;
}

/**
 * Which word is the command depends on which flags take a value, as in `--profile run status`, and
 * that depends on the command. So each command that is named is tried with its own flags.
 *
 * Only yargs's parser is used. Its commands parse their positionals a second time as flags, which
 * loses a word that starts with a dash, and take a task named `help` for a request.
 */
export function parseCommandLine(args: string[], commands: readonly Command[]): CommandLine {
  let afterUnknownFlag: CommandLine | undefined;
  for (const word of new Set(args)) {
    const command = commands.find(({ name }) => name === word);
    if (!command) continue;
    const { words, read: readPlainly } = parseFor(command, args);
    const read: CommandLine["read"] = (taskNames) =>
      taskNames ? parseFor(command, args, taskNames).read() : readPlainly();
    if (words[0] === word) return { command, read };
    if (words.find((each) => !isFlag(each)) === word) afterUnknownFlag ??= { command, read };
  }
  return afterUnknownFlag ?? { command: undefined, read: parseFor(NO_COMMAND, args).read };
}

export function isFlag(word: string): boolean {
  return /^--?[^\s-]\S*$|^--[^\s=]+=/.test(word) && !/^-(\d*\.)?\d+$/.test(word);
}

function parseFor(
  command: Pick<Command, "name" | "options">,
  args: string[],
  taskNames: readonly string[] = [],
) {
  const options: OptionSet = { ...GLOBAL_OPTIONS, ...command.options };
  // Split here, since yargs would take `--` for the value in `add x --cwd -- make`.
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const [before, rest] = [args.slice(0, end), args.slice(end + 1)];
  const typed = respelled(before, { name: command.name, options }, taskNames);
  const { argv, complaint } = runYargs(typed, options);
  const words = argv._.map(String);

  const valuesOf = <O extends OptionSet>(set: O): Values<O> => {
    const entries = Object.entries(set).map(([name, option]) => {
      // yargs takes an unknown flag for a value, as in `--description --forse`.
      const tookFlag = [argv[name]].flat().some((v) => isFlag(`${v}`) && before.includes(`${v}`));
      if (tookFlag) throw needsValue(spelled(name), option);
      return [name, option.read(argv[name], spelled(name))];
    });
    return Object.fromEntries(entries);
  };

  const read = (): Parsed => {
    // yargs reads `-staged` as the six flags -s -t -a -g -e -d, and `---staged` as `-staged`.
    const misspelt = typed.find((word) =>
      Object.hasOwn(options, /^(?:-|-{3,})(\w[\w-]+)(?:=|$)/.exec(word)?.[1] ?? ""),
    );
    if (misspelt !== undefined) throw unknownFlag(misspelt, command);
    if (complaint !== undefined) throw inOurWords(complaint, command);
    const nameAt = command === NO_COMMAND ? -1 : words.indexOf(command.name);
    return {
      words: words.filter((_, index) => index !== nameAt),
      rest,
      options: valuesOf(command.options),
      globals: valuesOf(GLOBAL_OPTIONS),
    };
  };
  return { words, read };
}

/** Every word stays the text that was typed: `1e3` and `1.10` are task names like any other. */
function runYargs(args: string[], options: OptionSet): { argv: Words; complaint?: string } {
  const declared = Object.entries(options).map(([name, { declaration }]) => ({
    name,
    ...declaration,
  }));
  const { argv, error } = Parser.detailed(args, {
    string: declared.filter(({ valueCount }) => valueCount === 1).map(({ name }) => name),
    // As a "boolean", `-q5` would be false. Without a count, `--description='"ok"'` loses its quotes.
    narg: Object.fromEntries(declared.map(({ name, valueCount }) => [name, valueCount])),
    alias: Object.fromEntries(declared.map(({ name, alias }) => [name, alias ? [alias] : []])),
    configuration: {
      "parse-numbers": false,
      "parse-positional-numbers": false,
      "dot-notation": false,
      "camel-case-expansion": false,
      "unknown-options-as-args": true,
    },
  });
  const known = ["_", ...declared.flatMap(({ name, alias }) => [name, alias])];
  const unknown = Object.keys(argv).find((key) => !known.includes(key));
  return { argv, complaint: error?.message ?? (unknown && `Unknown argument: ${unknown}`) };
}

function inOurWords(complaint: string, command: Pick<Command, "name" | "options">): Error {
  const name = /: ([^,]*)/.exec(complaint)?.[1] ?? "";
  const flag = spelled(name);
  if (complaint.startsWith("Not enough arguments")) return needsValue(flag, command.options[name]);
  if (complaint.startsWith("Argument unexpected")) return takesNoValue(flag);
  return unknownFlag(flag, command);
}
