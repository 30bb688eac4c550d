import { type Captured, NOTHING_JUDGED } from "../../capture/capture.ts";
import { changeCount, type FileChanges } from "../../inputs/changes.ts";
import type { StatCache } from "../../inputs/stat-cache.ts";
import type { Project } from "../../project/project.ts";
import type { Task } from "../../registry/types.ts";
import { STOP_CAUSES } from "../stop-causes.ts";
import type { Supervisor } from "../types.ts";
import { claimedElsewhere } from "./due.ts";
import type { Look } from "./look.ts";
import type { LoopGuard } from "./loop-guard.ts";

/** Supervises one `run` of what was due, and ends each check that an edit overtakes. */
export class Round implements Supervisor {
  readonly cache: StatCache;
  readonly started = new Set<string>();
  readonly #project: Project;
  readonly #guard: LoopGuard;
  /** The running checks that may be ended early. */
  readonly #running = new Map<
    string,
    { fingerprint: string; since: number; end: AbortController }
  >();
  #isOvertaken = false;

  constructor(project: Project, cache: StatCache, guard: LoopGuard) {
    this.#project = project;
    this.cache = cache;
    this.#guard = guard;
  }

  /** Once it is overtaken, the rest is planned anew when the inputs have settled. */
  mayStart(task: Task): boolean {
    return !this.#isOvertaken && claimedElsewhere(this.#project, [task]).length === 0;
  }

  begin({ name }: Task, fingerprint: string): AbortSignal {
    const end = new AbortController();
    this.started.add(name);
    if (this.#guard.mayEndEarly(name))
      this.#running.set(name, { fingerprint, since: Date.now(), end });
    return end.signal;
  }

  /** An earlier look is passed over: it may not show what a prerequisite has written since. */
  endOvertaken(look: Look): void {
    for (const [name, { fingerprint, since, end }] of this.#running) {
      if (look.startedAt < since || look.fingerprintOf(name) === fingerprint) continue;
      this.#isOvertaken = true;
      end.abort(STOP_CAUSES.edit);
    }
  }

  end({ name }: Task, captured: Captured, changes: FileChanges | undefined): Captured {
    const running = this.#running.get(name);
    this.#running.delete(name);
    if (!changes) return captured;
    this.#guard.sawChangesDuringRun(name, changes);

    // A check may trip over a half-made edit sooner than we can end it. That is no failure of the old files.
    const { child, judgement } = captured;
    const isEdited = changeCount(changes) > 0;
    const hasTripped =
      child.kind === "exited" && (child.exitCode !== 0 || judgement.unmet.length > 0);
    if (!running || !isEdited || !hasTripped) return captured;
    this.#isOvertaken = true;
    running.end.abort(STOP_CAUSES.edit);
    const ended = { kind: "interrupted" as const, exitCode: child.exitCode, signal: null };
    return { ...captured, child: ended, judgement: NOTHING_JUDGED };
  }
}
