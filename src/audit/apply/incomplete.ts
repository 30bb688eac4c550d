import { posix } from "node:path";
import type { TaskInputs } from "../../inputs/task-inputs.ts";
import { count } from "../../support/text.ts";
import type { Observation } from "../observation.ts";
import type { EditRefusal } from "../types.ts";
import { isBuild, isTestFile } from "./groups.ts";
import { reusedProduct } from "./uses.ts";

/** Below these shares of its source files, a run is taken for an incremental one. */
const LEAST_SHARE = 0.1;
const LEAST_SHARE_WITH_REUSE = 0.5;
const FEWEST_SOURCES_FOR_A_SHARE = 10;

const SOURCE =
  /\.([cm]?[jt]sx?|vue|svelte|py|go|rs|c|cc|cpp|cxx|java|kt|scala|cs|fs|rb|php|swift|dart|exs?|hs|ml|zig)$/;

/** Why the trace may lack files that the check depends on, if it may. */
export function whyIncomplete(
  observation: Observation,
  inputs: TaskInputs,
): EditRefusal | undefined {
  const { daemons, replayed } = observation;
  if (daemons[0] !== undefined) {
    const message = `it used a daemon (${daemons[0]}), whose reads a trace can miss. Stop that, and turn it off for the check, as with Gradle's --no-daemon`;
    return { code: "daemon", message };
  }
  if (replayed !== undefined) {
    const message = `it replayed a cached result ("${replayed}"). Clear that cache, as with go clean -testcache`;
    return { code: "incremental", message };
  }
  return whyTooFewOpened(observation, sourcesOf(observation, inputs));
}

function whyTooFewOpened(observation: Observation, sources: string[]): EditRefusal | undefined {
  const { read, statted } = observation.accesses;
  const unread = sources.filter((path) => !read.has(path));
  const share = 1 - unread.length / sources.length;
  const amount = `it opened ${sources.length - unread.length} of its ${count(sources.length, "source file")}`;
  const reused = reusedProduct(observation);
  if (reused !== undefined && share < LEAST_SHARE_WITH_REUSE) {
    const message = `${amount}, and used ${reused} from an earlier run. Clean the build and its caches`;
    return { code: "incremental", message };
  }
  const isShareMeaningful =
    sources.length >= FEWEST_SOURCES_FOR_A_SHARE || unread.some((path) => statted.has(path));
  if (isShareMeaningful && share < LEAST_SHARE) {
    const message = `${amount}, as an incremental run would. Clean the build or, if it needs no more, narrow its "files" or set its "cwd" by hand`;
    return { code: "incremental", message };
  }
  return undefined;
}

/** Those in its own folder, if it has any there. Its own script is opened however little it does. */
function sourcesOf({ task }: Observation, inputs: TaskInputs): string[] {
  const all = inputs
    .files()
    .map(({ path }) => path)
    .filter((path) => SOURCE.test(path) && !(isBuild(task) && isTestFile(path)))
    .filter((path) => !task.argv.slice(0, 2).some((word) => posix.join(task.cwd, word) === path));
  const own = all.filter((path) => path.startsWith(`${task.cwd}/`));
  return own.length > 0 ? own : all;
}
