import type { Context } from "./context.ts";
import type { OptionSet, Values } from "./options.ts";

export interface Invocation<V> {
  /** The arguments after the command's name that are no flags. */
  words: string[];
  /** What follows `--`. */
  rest: string[];
  options: V;
}

/** `O` describes its flags, by their names on the command line. */
export interface Command<O = OptionSet> {
  name: string;
  /** As in help: `<required>`, `[optional]`, `[several..]`. It also sets how many are accepted. */
  words: string;
  summary: string;
  examples: [command: string, purpose: string][];
  options: O;
  /** Whether `rest` is its own to judge. Otherwise what follows `--` counts as words. */
  takesRest?: boolean;
  /** Whether unknown flags reach it among `words`, instead of being refused. */
  judgesFlags?: boolean;
  /** Returns the exit code. It imports what it needs, so that other commands never load that. */
  execute(invocation: Invocation<Values<O>>, context: Context): Promise<number>;
  /**
   * For a command that programs call, where exit 2 means something else: answers a mistake in its
   * arguments itself. It returns the exit code, or nothing to have the error reported as usual.
   */
  recover?(error: unknown, args: string[], context: Context): Promise<number | undefined>;
}

export function defineCommand<O extends OptionSet>(command: Command<O>): Command {
  return command as Command;
}
