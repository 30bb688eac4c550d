import type { DiskPath } from "../../support/paths.ts";
import { type Call, CallReader, FORKS, type TraceEvent } from "./calls.ts";

/** Threads share one of these; a forked child gets a copy. */
export interface WorkingFolder {
  location: DiskPath;
}

const MOST_HELD_EVENTS = 10_000;

/** Follows the traced processes, and hands on each call with the folder that it was made in. */
export class Processes {
  readonly #reader = new CallReader();
  readonly #onCall: (call: Call, cwd: WorkingFolder) => void;
  readonly #folders = new Map<number, WorkingFolder>();
  /** A child's first calls can be printed before the call that says whose child it is. */
  #held: TraceEvent[] = [];
  #latestFolder: WorkingFolder;
  #firstPid: number | undefined;
  #hasEnded = false;

  constructor(cwd: string, onCall: (call: Call, cwd: WorkingFolder) => void) {
    this.#latestFolder = { location: cwd };
    this.#onCall = onCall;
  }

  line(text: string): void {
    const event = this.#reader.read(text);
    if (event) this.#take(event);
    const cannotLearnParent = (): boolean =>
      !this.#reader.isForking || this.#held.length > MOST_HELD_EVENTS;
    if (this.#held.length > 0 && cannotLearnParent()) this.#adoptOrphans();
  }

  /** Whether the trace covers the command from its start to its end. */
  end(): boolean {
    this.#adoptOrphans();
    return this.#hasEnded;
  }

  #take(event: TraceEvent): void {
    const { pid } = event;
    const cwd = this.#folders.get(pid);
    if (!cwd) {
      this.#held.push(event);
    } else if (event.kind === "ended") {
      this.#folders.delete(pid);
      this.#hasEnded ||= pid === this.#firstPid;
    } else if (FORKS.includes(event.call.name)) {
      this.#latestFolder = cwd;
      this.#register(event.call.result, /\bCLONE_FS\b/.test(event.call.args) ? cwd : { ...cwd });
    } else {
      if (event.call.name === "execve") this.#firstPid ??= pid;
      this.#onCall(event.call, cwd);
    }
  }

  #register(pid: number, cwd: WorkingFolder): void {
    this.#folders.set(pid, cwd);
    const early = this.#held.filter((event) => event.pid === pid);
    this.#held = this.#held.filter((event) => event.pid !== pid);
    for (const event of early) this.#take(event);
  }

  /** For the first process, and for one whose parent was killed before it could name it. */
  #adoptOrphans(): void {
    for (let [orphan] = this.#held; orphan; [orphan] = this.#held) {
      this.#register(orphan.pid, { ...this.#latestFolder });
    }
  }
}
