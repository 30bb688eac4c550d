import { hasProcfs, procEntry, readText } from "../../platform/procfs.ts";
import { withoutRepeats } from "../../support/text.ts";

/** The traced processes that have not been seen to end. */
export class Survivors {
  /** With its start time, so that a pid which has been reused is never signalled. */
  readonly #starts = new Map<number, string | undefined>();
  readonly #canSee = hasProcfs();

  line(text: string): void {
    const pid = Number.parseInt(text, 10);
    if (!this.#canSee || !(pid > 1)) return;
    if (/^\d+ +\+\+\+ (exited|killed)/.test(text)) this.#starts.delete(pid);
    else if (!this.#starts.has(pid)) this.#starts.set(pid, procEntry(pid)?.start);
  }

  /** Call once the check's process group is gone: these are the ones that left it. */
  describe(): string[] {
    const names = this.#alive().map(
      (pid) => readText(`/proc/${leaderOf(pid)}/comm`) ?? "a process",
    );
    return withoutRepeats(names).map((name) => `${name}, which outlived the check`);
  }

  kill(): void {
    for (const pid of this.#alive()) {
      try {
        process.kill(pid, "SIGKILL");
      } catch {
        // It has just ended, as a thread does when its leader is killed.
      }
    }
  }

  #alive(): number[] {
    return [...this.#starts].flatMap(([pid, start]) => {
      const entry = procEntry(pid);
      return entry && !entry.ended && entry.start === start ? [pid] : [];
    });
  }
}

function leaderOf(thread: number): string {
  return /^Tgid:\s*(\d+)/m.exec(readText(`/proc/${thread}/status`) ?? "")?.[1] ?? String(thread);
}
