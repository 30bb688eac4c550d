import type { ChildProcess } from "node:child_process";
import { PassThrough, pipeline, type Readable } from "node:stream";
import { ownCommand } from "../platform/own-program.ts";
import { invocationOf } from "../platform/windows/invocation.ts";
import {
  OUTPUT_DESCRIPTOR,
  SUPERVISOR_ARGUMENTS,
  type SupervisorMessage,
  type SupervisorRequest,
} from "../platform/windows/supervisor-messages.ts";
import { type Command, explainRefusal, type NotStarted } from "./command.ts";
import type { Exit, Launched } from "./launch.ts";

/** Only the supervisor's word counts as an exit: whoever kills it chooses its own exit code. */
const KILLED: Exit = { exitCode: null, signal: "SIGKILL" };

/** Starts `file` below a supervisor, which stands for the leader of a process group. */
export async function launchOnWindows(
  file: string,
  { argv, cwd, env }: Command,
): Promise<Launched | NotStarted> {
  const [name = file, ...args] = argv;
  const invocation = invocationOf(file, args, { cwd, env });
  if ("problem" in invocation) {
    return { kind: "not-started", cause: `"${name}" ${invocation.problem}` };
  }

  const [program, ...ownArgs] = ownCommand(SUPERVISOR_ARGUMENTS);
  const { execa } = await import("execa");
  const supervisor = execa(program, ownArgs, {
    // In an Electron program that uses the library, `process.execPath` would open a window.
    env: { ...process.env, NODE_OPTIONS: undefined, ELECTRON_RUN_AS_NODE: "1" },
    extendEnv: false,
    detached: true,
    stdio: ["ignore", "ignore", "ignore", "pipe"],
    ipc: true,
    serialization: "json",
    buffer: false,
    reject: false,
  });
  if (supervisor.pid === undefined) return withoutSupervisor();
  // execa drains a pipe that has no reader, and ours comes only once the check has started.
  const pipe = supervisor.stdio[OUTPUT_DESCRIPTOR] as Readable;
  const output = pipeline(pipe, new PassThrough(), () => {});
  const exit = messageFrom(supervisor, "exited").then((message): Exit => {
    return message ? { exitCode: message.exitCode, signal: message.signal } : KILLED;
  });
  const answer = messageFrom(supervisor, "started", "refused");
  const request: SupervisorRequest = { ...invocation, cwd, env };
  (supervisor as ChildProcess).send(request);

  const letGo = (): void => void (supervisor.connected && supervisor.disconnect());
  const first = await answer;
  if (first?.kind === "started") {
    return { kind: "launched", pid: supervisor.pid, output: [output], exit: exit.finally(letGo) };
  }
  letGo();
  output.destroy();
  if (first?.kind === "refused") {
    return explainRefusal(name, Object.assign(new Error(first.message), { code: first.code }));
  }
  return withoutSupervisor();
}

function withoutSupervisor(): NotStarted {
  const cause = `checkpoint could not start itself (${ownCommand([]).join(" ")}) to supervise it`;
  return { kind: "not-started", cause };
}

/** The first message of these kinds, or nothing if the supervisor goes without sending one. */
function messageFrom<Kind extends SupervisorMessage["kind"]>(
  supervisor: ChildProcess,
  ...kinds: Kind[]
): Promise<Extract<SupervisorMessage, { kind: Kind }> | undefined> {
  return new Promise((resolve) => {
    supervisor.on("message", (message: Extract<SupervisorMessage, { kind: Kind }>) => {
      if (kinds.includes(message.kind)) resolve(message);
    });
    supervisor.on("error", () => resolve(undefined)).once("disconnect", () => resolve(undefined));
  });
}
