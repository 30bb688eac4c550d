import { setTimeout as sleep } from "node:timers/promises";
import { groupIsRunning, isWindows, signalGroup } from "../platform/index.ts";

/** How long a group that was asked to stop has to clean up. */
const STOP_TIMEOUT_MS = 5000;
/** How long leftovers may go on by themselves, such as a `tee` that is writing its last lines. */
const LEFTOVER_GRACE_MS = 250;
const LEFTOVER_TIMEOUT_MS = 2000;
/** A process that is stuck in the kernel outlasts even SIGKILL. */
const KILL_TIMEOUT_MS = 2000;
const POLL_MS = 15;

/** A child's process group, and the steps from asking it to stop to killing it. */
export class ProcessGroup {
  readonly #leader: number;
  #askedWith: NodeJS.Signals | undefined;
  #killTimer: NodeJS.Timeout | undefined;
  #killed = false;
  #ended = false;

  constructor(leader: number) {
    this.#leader = leader;
  }

  /** Sends `signal` now and SIGKILL later. */
  stop(signal: NodeJS.Signals, killAfterMs = STOP_TIMEOUT_MS): void {
    if (this.#ended || this.#askedWith === signal) return;
    this.#askedWith = signal;
    signalGroup(this.#leader, signal);
    this.#killTimer ??= setTimeout(() => this.kill(), killAfterMs);
  }

  kill(): void {
    if (this.#ended) return;
    this.#killed = true;
    signalGroup(this.#leader, "SIGKILL");
  }

  /**
   * Ends what the leader left behind, and says whether there was any. Nothing is signalled
   * afterwards, since the group's number may be reused.
   */
  async endLeftovers(): Promise<boolean> {
    const graceEnds = after(LEFTOVER_GRACE_MS);
    const hasLeftovers = await this.#stillRunsWhen(graceEnds);
    if (hasLeftovers) {
      // Also after SIGINT, which a shell's background jobs ignore.
      this.stop("SIGTERM", LEFTOVER_TIMEOUT_MS);
      if (await this.#stillRunsWhen(() => this.#killed))
        await this.#stillRunsWhen(after(KILL_TIMEOUT_MS));
    }
    // Listing the group can miss a process that keeps forking and exiting; a signal cannot.
    if (!isWindows) this.kill();
    clearTimeout(this.#killTimer);
    this.#ended = true;
    return hasLeftovers;
  }

  async #stillRunsWhen(isOver: () => boolean): Promise<boolean> {
    while (groupIsRunning(this.#leader)) {
      if (isOver()) return true;
      await sleep(POLL_MS);
    }
    return false;
  }
}

function after(ms: number): () => boolean {
  const deadline = performance.now() + ms;
  return () => performance.now() >= deadline;
}
