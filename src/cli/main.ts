import { isAbsolute, resolve } from "node:path";
import { isWindows } from "../platform/system.ts";
import { isSupervisor } from "../platform/windows/supervisor-messages.ts";
import { loadProject } from "../project/project.ts";
import { CheckpointError } from "../support/errors.ts";
import { VERSION } from "../support/version.ts";
import { type Command, defineCommand } from "./command.ts";
import { COMMANDS } from "./commands/index.ts";
import { Context } from "./context.ts";
import { BAD_INPUT } from "./exit-code.ts";
import { type CommandLine, isFlag, type Parsed, parseCommandLine } from "./parse.ts";
import { reportError, reportLostOutput } from "./report-error.ts";
import { TRUTH_WORDS } from "./spellings.ts";
import {
  mostWordsOf,
  noCommandAmong,
  requireWordCount,
  unknownCommand,
  unknownFlag,
} from "./usage-errors.ts";

const FOLDER_IS_GONE =
  "The working folder no longer exists. Change to the project's folder, or give its absolute path with -C.";

const helpCommand = defineCommand({
  name: "help",
  words: "[command..]",
  summary: "Show help",
  examples: [["checkpoint help run", "Read about one command"]],
  options: {},
  judgesFlags: true,
  execute({ words }, context) {
    const topic = words.find((word) => !isFlag(word));
    const command = COMMANDS.find(({ name }) => name === topic);
    if (topic !== undefined && !command) throw unknownCommand(topic, COMMANDS);
    return showHelp(command, context);
  },
});

/** Returns the exit code rather than exiting, which would cut off piped output. */
export async function main(args: string[], { isFolderGone = false } = {}): Promise<number> {
  if (isWindows && isSupervisor(args)) {
    const { supervise } = await import("../platform/windows/supervisor.ts");
    return supervise().then(() => 0);
  }
  // Past `ulimit -f`, a write should fail and be reported instead of killing us.
  if (!isWindows) process.on("SIGXFSZ", () => {});

  const github =
    process.env.GITHUB_ACTIONS === "true"
      ? new (await import("./github/actions.ts")).GitHubActions()
      : undefined;
  const { command, read } = parseCommandLine(args, [...COMMANDS, helpCommand]);
  let context: Context | undefined;
  let exitCode: number;
  try {
    const parsed = withTaskNames(command, read, args);
    context = new Context(parsed.globals, github);
    exitCode = await dispatch(command, parsed, context, isFolderGone);
  } catch (error) {
    context ??= new Context({ C: "/", json: asksForJson(args), color: undefined }, github);
    const others = args.filter((word) => word !== command?.name);
    exitCode = (await command?.recover?.(error, others, context)) ?? reportError(error, context);
  } finally {
    github?.closeFences();
  }
  // A failure keeps its own code, such as a check's or a signal's.
  const wasOutputLost = reportLostOutput(context);
  return wasOutputLost && exitCode === 0 ? BAD_INPUT : exitCode;
}

/** `run -q false` runs the task named `false` if there is one, and otherwise turns `-q` off. */
function withTaskNames(
  command: Command | undefined,
  read: CommandLine["read"],
  args: string[],
): Parsed {
  const parsed = read();
  const typed = TRUTH_WORDS.filter((word) => args.includes(word));
  if (typed.length === 0 || !command?.words.includes("task")) return parsed;
  const withTasks = read(typed.filter((word) => hasTask(parsed.globals.C, word)));
  // `log test --json false` has its one task already.
  return withTasks.words.length <= mostWordsOf(command) ? withTasks : parsed;
}

function hasTask(folder: string | undefined, name: string): boolean {
  try {
    return loadProject(resolve(folder ?? "."), process.env).registry.tasks.has(name);
  } catch {
    // The command itself reports a missing or broken registry, if it needs one.
    return false;
  }
}

async function dispatch(
  command: Command | undefined,
  parsed: Parsed,
  context: Context,
  isFolderGone: boolean,
): Promise<number> {
  const { version, help, C } = parsed.globals;
  if (!command && parsed.words.length > 0) throw noCommandAmong(parsed.words, COMMANDS);
  if (version) return showVersion(context);
  if (command === helpCommand) return invoke(command, parsed, context);
  if (help) return showHelp(command, context);
  if (!command) return askForCommand(context);
  if (isFolderGone && !isAbsolute(C ?? ".")) throw new CheckpointError("usage", FOLDER_IS_GONE);
  return invoke(command, parsed, context);
}

function invoke(command: Command, parsed: Parsed, context: Context): Promise<number> {
  const { words, rest, options } = parsed;
  const stray = words.find(isFlag);
  if (stray !== undefined && !command.judgesFlags) throw unknownFlag(stray, command);
  const invocation = command.takesRest ? { words, rest } : { words: [...words, ...rest], rest: [] };
  requireWordCount(command, invocation.words);
  return command.execute({ ...invocation, options }, context);
}

/** For a command line that could not be parsed. */
function asksForJson(args: string[]): boolean {
  const first = args.find((word) => ["--json", "--json=true", "--"].includes(word));
  return first !== undefined && first !== "--";
}

/** Like help, it is text even with `--json`, which wrappers add to every call. */
function showVersion(context: Context): number {
  context.stdout.line(VERSION);
  return 0;
}

async function showHelp(command: Command | undefined, context: Context): Promise<number> {
  const { commandHelp, generalHelp } = await import("./help.ts");
  const { style } = context.stdout;
  context.stdout.write(command ? commandHelp(command, style) : generalHelp(style));
  return 0;
}

/** A bare `checkpoint` in a script has verified nothing, so it must not succeed. */
async function askForCommand({ isJson, stderr }: Context): Promise<number> {
  if (isJson) throw new CheckpointError("usage", "Name a command. See: checkpoint --help");
  const { generalHelp } = await import("./help.ts");
  stderr.write(generalHelp(stderr.style));
  return BAD_INPUT;
}
