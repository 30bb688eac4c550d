import { isAbsolute } from "node:path";
import { CheckpointError } from "../support/errors.ts";
import { VERSION } from "../support/version.ts";
import type { Command } from "./command.ts";
import { COMMANDS } from "./commands/index.ts";
import { Context } from "./context.ts";
import { BAD_INPUT } from "./exit-code.ts";
import {
  isFlag,
  type Parsed,
  parseArguments,
  requireWordCount,
  splitOffName,
  unknownCommand,
  unknownFlag,
} from "./parse.ts";
import { reportError } from "./report-error.ts";

const FOLDER_IS_GONE =
  "The working folder no longer exists. Change to the project's folder, or give its absolute path with -C.";

/** Returns the exit code rather than exiting, which would cut off piped output. */
export async function main(args: string[], { isFolderGone = false } = {}): Promise<number> {
  // Past `ulimit -f`, a write should fail and be reported instead of killing us.
  if (process.platform !== "win32") process.on("SIGXFSZ", () => {});

  const github =
    process.env.GITHUB_ACTIONS === "true"
      ? new (await import("./github/actions.ts")).GitHubActions()
      : undefined;
  let context: Context | undefined;
  const { name, others } = splitOffName(args);
  try {
    const asksForHelp = name === "help";
    const topic = asksForHelp ? splitOffName(others).name : name;
    const command = COMMANDS.find((candidate) => candidate.name === topic);
    if (topic !== undefined && !command) throw unknownCommand(topic, COMMANDS);

    const parsed = parseArguments(others, command?.options ?? {});
    context = new Context(parsed.globals, github);
    const { version, help, C } = parsed.globals;
    if (version) {
      context.stdout.line(VERSION);
      return 0;
    }
    const wantsHelp = asksForHelp || help;
    if (!command || wantsHelp) return await showHelp(command, wantsHelp, parsed, context);
    if (isFolderGone && !isAbsolute(C ?? ".")) throw new CheckpointError("usage", FOLDER_IS_GONE);
    return await invoke(command, parsed, context);
  } catch (error) {
    const beforeRest = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
    const json = beforeRest.includes("--json");
    context ??= new Context({ C: "/", json, color: undefined }, github);
    const command = COMMANDS.find((candidate) => candidate.name === name);
    return (await command?.recover?.(error, others, context)) ?? reportError(error, context);
  } finally {
    github?.closeFences();
  }
}

function invoke(
  command: Command,
  { words, rest, options }: Parsed,
  context: Context,
): Promise<number> {
  const stray = words.find(isFlag);
  if (stray !== undefined && !command.judgesFlags) throw unknownFlag(stray, command);
  const invocation = command.takesRest ? { words, rest } : { words: [...words, ...rest], rest: [] };
  requireWordCount(command, invocation.words);
  return command.execute({ ...invocation, options }, context);
}

async function showHelp(
  command: Command | undefined,
  wasAsked: boolean,
  { words }: Parsed,
  context: Context,
): Promise<number> {
  const stray = words.find(isFlag);
  if (!wasAsked && stray !== undefined) throw unknownFlag(stray, { name: "", options: {} });
  if (!wasAsked && context.isJson)
    throw new CheckpointError("usage", "Name a command. See: checkpoint --help");
  const { commandHelp, generalHelp } = await import("./help.ts");
  // A bare `checkpoint` in a script has verified nothing, so it must not succeed.
  const output = wasAsked ? context.stdout : context.stderr;
  output.write(command ? commandHelp(command, output.style) : generalHelp(output.style));
  return wasAsked ? 0 : BAD_INPUT;
}
