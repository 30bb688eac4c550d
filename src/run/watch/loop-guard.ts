import { posix } from "node:path";
import type { FileChanges } from "../../inputs/changes.ts";
import { remembered } from "../../support/memo.ts";

/** One path has changed during this many runs in a row: let the next ones finish, or give up. */
const FINISH_AFTER_REPEATS = 2;
const MOST_REPEATS = 4;
/** Covers the rest, such as two checks that each write the other's inputs. */
const MOST_ROUNDS = 8;
/** How long the inputs must rest, by the number of rounds so far. */
const PAUSES_MS = [150, 150, 150, 500, 1000, 2000, 4000, 8000];

interface Streak {
  rounds: number;
  /** For each path that changed during the last run, in how many runs in a row it did. */
  repeats: Map<string, number>;
}

/**
 * Keeps the watcher from rerunning a check for ever because of what checks write. No event tells who
 * wrote a file. But only a person edits while no check runs, so such an edit starts the count anew,
 * and the pauses between reruns grow to give one the chance.
 */
export class LoopGuard {
  readonly #streaks = new Map<string, Streak>();
  readonly #editedByHand = new Set<string>();

  sawEditAtRest(changes: FileChanges[]): void {
    for (const path of changes.flatMap(placesOf)) this.#editedByHand.add(path);
    this.reset();
  }

  reset(): void {
    this.#streaks.clear();
  }

  sawRound(tasks: Iterable<string>): void {
    for (const task of tasks) this.#streakOf(task).rounds++;
  }

  sawChangesDuringRun(task: string, changes: FileChanges): void {
    const streak = this.#streakOf(task);
    const suspects = placesOf(changes).filter((path) => !this.#editedByHand.has(path));
    streak.repeats = new Map(suspects.map((path) => [path, (streak.repeats.get(path) ?? 0) + 1]));
  }

  /** A check that is ended at each of its own writes would never show a result. */
  mayEndEarly(task: string): boolean {
    const isLastRound = this.#streakOf(task).rounds >= MOST_ROUNDS - 1;
    return !isLastRound && this.#repeated(task, FINISH_AFTER_REPEATS).length === 0;
  }

  /** If the task is not to run again before an edit: the paths that it seems to write, if any. */
  givenUpOn(task: string): { paths: string[] } | undefined {
    const paths = this.#repeated(task, MOST_REPEATS);
    return paths.length > 0 || this.#streakOf(task).rounds >= MOST_ROUNDS ? { paths } : undefined;
  }

  pauseBeforeMs(tasks: string[]): number {
    const pauseOf = (task: string): number => PAUSES_MS[this.#streakOf(task).rounds] ?? 0;
    return tasks.reduce((longest, task) => Math.max(longest, pauseOf(task)), 0);
  }

  #repeated(task: string, times: number): string[] {
    return [...this.#streakOf(task).repeats].flatMap(([path, count]) =>
      count >= times ? path : [],
    );
  }

  #streakOf(task: string): Streak {
    return remembered(this.#streaks, task, () => ({ rounds: 0, repeats: new Map() }));
  }
}

/** A new file counts for its folder too, since a check may give it another name each time. */
function placesOf({ added, removed, modified }: FileChanges): string[] {
  return [...added, ...removed, ...modified, ...added.map((path) => `${posix.dirname(path)}/`)];
}
