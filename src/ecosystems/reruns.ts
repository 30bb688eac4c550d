import { join, posix } from "node:path";
import { readIfPresent } from "../support/files.ts";
import { commandLine, decodeText } from "../support/text.ts";
import type { Failure } from "../test-results/tally.ts";
import { CTEST_RERUN } from "./cmake/reruns.ts";
import { DOTNET_RERUN } from "./dotnet/reruns.ts";
import { GO_RERUN } from "./go/reruns.ts";
import { JAVA_RERUNS } from "./java/reruns.ts";
import { scriptRunBy } from "./javascript/forwarding.ts";
import { JAVASCRIPT_RERUNS, launcherFor } from "./javascript/reruns.ts";
import { scriptsIn } from "./javascript/script-calls.ts";
import { MESON_RERUN } from "./meson/reruns.ts";
import { PYTHON_RERUNS } from "./python/reruns.ts";
import type { Rerun } from "./rerun.ts";
import { RUST_RERUNS } from "./rust/reruns.ts";
import { commandsIn } from "./shell/parse.ts";

const RERUNS: Rerun[] = [
  JAVASCRIPT_RERUNS,
  PYTHON_RERUNS,
  RUST_RERUNS,
  JAVA_RERUNS,
  [GO_RERUN, CTEST_RERUN, MESON_RERUN, DOTNET_RERUN],
].flat();
const MOST_COMMANDS = 200;

export interface TestCommand {
  argv: string[];
  setEnv?: Record<string, string> | undefined;
  /** From the root. */
  cwd: string;
  /** The same folder on disk. */
  location: string;
}

interface Started {
  words: string[];
  /** From the task's folder. */
  folder: string;
  /** The package manager whose script it is in. */
  manager?: string;
}

/** A line of shell that runs one failing test from the root, as the task would run it. */
export function rerunCommand({ test, runner }: Failure, task: TestCommand): string | undefined {
  if (!test) return undefined;
  const reruns = RERUNS.filter((rerun) => runner === undefined || rerun.runner === runner);
  const matches = commandsStartedBy(task).flatMap((command) =>
    reruns.flatMap((rerun) => {
      const end = endOfProgram(rerun, command.words);
      return end > 0 ? [{ rerun, command, end }] : [];
    }),
  );
  const [usual] = runner === undefined || matches.length > 0 ? [] : reruns;
  if (usual?.usual) {
    const command = { words: usual.usual, folder: "." };
    matches.push({ rerun: usual, command, end: usual.usual.length });
  }
  // With two runs of the runner, or two runners behind one report, the test could be either's.
  const [match] = matches;
  if (!match || matches.length > 1) return undefined;

  const { words, folder, manager } = match.command;
  const args = match.rerun.args(test, words.slice(match.end));
  // Quoting would turn a script's variable into plain text.
  if (!args || (manager && /[$`]/.test(words.join(" ")))) return undefined;
  const program = words.slice(0, match.end);
  const variables = Object.entries(task.setEnv ?? {}).map(([name, value]) => `${name}=${value}`);
  const start = [...variables, ...(manager ? launcherFor(manager, program) : program)];
  // A shell takes `'A=b c'`, quoted as a whole, for the name of a program.
  const needsEnv = start.some((word) => /^\w+=/.test(word) && commandLine([word]) !== word);
  const line = commandLine([...(needsEnv ? ["env"] : []), ...start, ...args]);
  const cwd = posix.join(task.cwd, folder);
  return cwd === "." ? line : `(${commandLine(["cd", cwd])} && ${line})`;
}

/** How many words there are before the runner's arguments, or 0 if they do not start it. */
function endOfProgram({ program, subcommand }: Rerun, words: string[]): number {
  const nameOf = (word: string): string => posix.basename(word).replace(/\.(cmd|exe|[cm]?js)$/, "");
  const start = words.findIndex((word) => program.test(nameOf(word)));
  return start < 0 || !subcommand ? start + 1 : words.indexOf(subcommand, start) + 1;
}

/** The task's argv or, where that runs a package script, the commands that it comes down to. */
function commandsStartedBy({ argv, location }: TestCommand): Started[] {
  const scripts = scriptsAt(location);
  const waiting: Started[] = [{ words: argv, folder: "." }];
  const started: Started[] = [];
  for (const command of waiting) {
    const script = command.folder === "." ? scriptRunBy(command.words, scripts) : undefined;
    if (!script) started.push(command);
    if (!script || waiting.length > MOST_COMMANDS) continue;
    for (const { words, folder } of commandsIn(script.text, ".")) {
      waiting.push({ words, folder, manager: script.manager });
    }
  }
  return started;
}

function scriptsAt(location: string): Map<string, string> {
  try {
    return scriptsIn(decodeText(readIfPresent(join(location, "package.json")) ?? Buffer.alloc(0)));
  } catch {
    return new Map();
  }
}
