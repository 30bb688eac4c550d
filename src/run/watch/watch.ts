import { existsSync } from "node:fs";
import type { Project } from "../../project/project.ts";
import { asRunner, type StopRequest } from "../../store/runners.ts";
import { readState } from "../../store/state.ts";
import { codeOf } from "../../support/errors.ts";
import { dueAmong } from "../plan.ts";
import { run, signerOf } from "../run.ts";
import { STOP_CAUSES } from "../stop-causes.ts";
import type { RunEvent } from "../types.ts";
import { claimedElsewhere, startableAmong } from "./due.ts";
import { LoopGuard } from "./loop-guard.ts";
import { type Observation, Observer } from "./observer.ts";
import { rest } from "./rest.ts";
import { Round } from "./round.ts";
import { Tried } from "./tried.ts";
import type { Activity, WatchOptions } from "./types.ts";

/**
 * Runs what is due whenever the inputs settle, until `signal` aborts. It throws only if it cannot
 * start, or if the project is removed.
 */
export async function watch(project: Project, options: WatchOptions): Promise<void> {
  const observer = new Observer(project, options, await signerOf(project, options));
  try {
    await new Watcher(observer, await observer.observe(), options).run();
  } finally {
    observer.events.close();
  }
}

class Watcher {
  readonly #observer: Observer;
  readonly #options: WatchOptions;
  readonly #guard = new LoopGuard();
  readonly #tried: Tried;
  #seen: Observation;
  #pausedBy: "cancel" | "bail" | undefined;

  constructor(observer: Observer, first: Observation, options: WatchOptions) {
    this.#observer = observer;
    this.#seen = first;
    this.#options = options;
    this.#tried = new Tried(readState(first.look.project.layout).tasks);
  }

  async run(): Promise<void> {
    const { signal } = this.#options;
    while (!signal.aborted) {
      const activity = await this.#work().catch(asActivity);
      if (signal.aborted) return;
      if (activity.kind === "broken" && !existsSync(this.#seen.look.project.root))
        throw activity.error;
      this.#show(activity);
      await rest(this.#observer.events, this.#seen, activity, signal);
    }
  }

  /** It counts as a runner from the first event on, so that `verify --wait` after an edit waits for it. */
  async #work(): Promise<Activity> {
    const { involved } = this.#seen.look;
    // Read first, since showing itself as a runner would make the folders of a removed project again.
    const project = this.#observer.project();
    const asked = new AbortController();
    const onRequest = (request: StopRequest): void => {
      if (request === "cancel") this.#pausedBy = "cancel";
      asked.abort(STOP_CAUSES[request]);
    };
    const stop = AbortSignal.any([this.#options.signal, asked.signal]);
    const plan = { tasks: involved.map(({ name }) => name), isWatcher: true };
    return asRunner(project.layout, plan, onRequest, () => this.#runWhatIsDue(stop));
  }

  async #runWhatIsDue(stop: AbortSignal): Promise<Activity> {
    await this.#lookAtRest();
    for (;;) {
      const { look, assessor } = this.#seen;
      if (this.#pausedBy) return { kind: "paused", by: this.#pausedBy };
      const claimed = claimedElsewhere(look.project, look.involved);
      const isHeldBack = (task: string): boolean =>
        claimed.includes(task) ||
        this.#tried.has(task) ||
        this.#guard.givenUpOn(task) !== undefined;
      const open = await dueAmong(assessor, look.selected);
      if (open.length === 0) this.#guard.reset();
      const due = await startableAmong(assessor, open, isHeldBack);
      if (stop.aborted || due.length === 0) {
        // After giving way, other tasks may still be due.
        if (due.length > 0) this.#observer.events.prompt("records");
        return claimed.length > 0 ? { kind: "giving-way", tasks: claimed } : { kind: "idle" };
      }
      this.#show({ kind: "working" });
      if (await this.#staysUnchanged(this.#guard.pauseBeforeMs(due), stop))
        await this.#round(due, stop);
    }
  }

  /** Whether the inputs and the verdicts stay as they are for this long. */
  async #staysUnchanged(pauseMs: number, stop: AbortSignal): Promise<boolean> {
    const verdicts = (): string => String(this.#seen.report.tasks.map(({ run }) => run?.seal));
    const before = verdicts();
    const deadline = performance.now() + pauseMs;
    for (let leftMs = pauseMs; leftMs > 0; leftMs = deadline - performance.now()) {
      if (!(await this.#observer.events.next(stop, leftMs))) break;
      if ((await this.#lookAtRest()) || verdicts() !== before) return false;
    }
    return !stop.aborted;
  }

  async #round(tasks: string[], stop: AbortSignal): Promise<void> {
    const { events, cache } = this.#observer;
    const { project } = this.#seen.look;
    const round = new Round(project, cache, this.#guard);
    const ended = new AbortController();
    const looking = this.#lookDuring(round, ended.signal);
    try {
      await run(project, {
        ...this.#options,
        tasks,
        all: false,
        withNeeds: true,
        refuseManual: true,
        signal: stop,
        supervisor: round,
        onEvent: (event) => this.#onRunEvent(event),
      });
    } finally {
      ended.abort();
      await looking;
      this.#guard.sawRound(new Set([...tasks, ...round.started]));
      // Events lag behind. Without this look, a check's last write could pass for an edit by hand.
      events.prompt("files");
      await this.#look();
    }
    const hasFailed = [...round.started].some((task) => this.#tried.has(task));
    if (this.#options.bail && hasFailed) this.#pausedBy ??= "bail";
  }

  async #lookDuring(round: Round, ended: AbortSignal): Promise<void> {
    while (await this.#observer.events.next(ended)) {
      // A registry that is broken half-way through an edit is no reason to end a check.
      const seen = await this.#observer.observe().catch(() => undefined);
      if (!seen) continue;
      round.endOvertaken(seen.look);
      this.#seen = seen;
      this.#show({ kind: "working" });
    }
  }

  #onRunEvent(event: RunEvent): void | Promise<void> {
    if (event.kind === "finished") this.#tried.sawOwnRun(event.run);
    if (
      event.kind === "refused" &&
      !["NOT_READY", "already-running"].includes(event.refusal.code)
    ) {
      this.#tried.add(event.task, this.#seen.look);
    }
    if (event.kind === "started" || event.kind === "finished")
      this.#observer.events.prompt("records");
    return this.#options.onEvent(event);
  }

  /** Looks while no check of ours runs, and says whether there has been an edit. */
  async #lookAtRest(): Promise<boolean> {
    const earlier = this.#seen.look;
    await this.#look();
    const edits = this.#seen.look.editsSince(earlier);
    if (!edits) return false;
    this.#guard.sawEditAtRest(edits);
    this.#pausedBy = undefined;
    return true;
  }

  async #look(): Promise<void> {
    this.#seen = await this.#observer.observe();
    const { look, assessor } = this.#seen;
    const latest = readState(look.project.layout).tasks;
    for (const task of look.involved)
      this.#tried.update(look, await assessor.assess(task), latest.get(task.name));
  }

  #show(activity: Activity): void {
    const { report } = this.#seen;
    const looping = report.tasks.flatMap(({ name, status }) => {
      const isDue = status !== "passed" && status !== "running" && !this.#tried.has(name);
      const givenUp = isDue ? this.#guard.givenUpOn(name) : undefined;
      return givenUp ? [{ task: name, ...givenUp }] : [];
    });
    void this.#options.onEvent({ kind: "view", view: { report, activity, looping } });
  }
}

/** What a user can mend is shown until it is mended. A bug of ours ends the watch. */
function asActivity(error: unknown): Activity {
  if (error instanceof Error && codeOf(error) === "internal-error") throw error;
  return { kind: "broken", error };
}
