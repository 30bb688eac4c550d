import { join } from "node:path";
import {
  NOTHING_JUDGED,
  type Observed,
  type ObserveRequest,
  observe,
} from "../../capture/capture.ts";
import { locateProgram } from "../../capture/command.ts";
import type { ScanSubject } from "../../inputs/scan.ts";
import { childEnvironment } from "../../inputs/variables.ts";
import type { Task } from "../../registry/types.ts";
import { CheckpointError } from "../../support/errors.ts";
import { realLocation } from "../../support/paths.ts";
import { type Accesses, AccessTracker } from "./access-tracker.ts";
import { Connections } from "./connections.ts";
import { Effects } from "./effects.ts";
import { Processes } from "./processes.ts";
import { type Strace, withStrace } from "./strace.ts";
import { Survivors } from "./survivors.ts";

export interface Traced extends Observed {
  accesses: Accesses;
  /** The servers that it talked to and the processes that it left behind, in words. */
  daemons: string[];
}

/** Runs a task's command under strace, and says which of the project's files it used. */
export async function trace(
  subject: ScanSubject,
  task: Task,
  request: ObserveRequest & { strace: Strace },
): Promise<Traced> {
  const { root } = subject;
  const cwd = join(root, task.cwd);
  const tracker = new AccessTracker(root);
  const { accesses } = tracker;
  // From here on the program is strace, which would report a missing command as its own exit 1.
  const env = childEnvironment(root, task, subject.env);
  const program = locateProgram({ argv: task.argv, cwd, env });
  if (program.kind === "not-started")
    return { child: program, judgement: NOTHING_JUDGED, accesses, daemons: [] };

  const effects = new Effects(tracker);
  const connections = new Connections();
  const survivors = new Survivors();
  const processes = new Processes(realLocation(cwd), (call, folder) =>
    call.name === "connect" ? connections.add(call) : effects.apply(call, folder),
  );
  const observed = await withStrace(
    request.strace,
    (line) => {
      survivors.line(line);
      processes.line(line);
    },
    (prefix) => observe(subject, { ...task, argv: [...prefix, ...task.argv] }, request),
  );

  const daemons = [...survivors.describe(), ...connections.stillListening()];
  // The filter stays when strace has gone, and then fails every file that a survivor opens.
  if (request.strace.isFiltered) survivors.kill();

  const isWhole = processes.end();
  if (isWhole || observed.child.kind !== "exited") return { ...observed, accesses, daemons };
  throw new CheckpointError(
    "audit-failed",
    `The trace of ${task.name} is empty or cut off, so what it reads is unknown. ` +
      "Look for a message from strace in its output, and try: strace -f true",
  );
}
