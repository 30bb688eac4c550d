import type { Failure, Outcome, Tally } from "./tally.ts";
import { keyOf, type TestId } from "./test-list.ts";

/** pytest-xdist puts other workers' results between the tries of a test, but not this many. */
const REMEMBERED_PASSES = 1000;

export interface Try extends Failure {
  test: TestId;
  outcome: Outcome;
}

/**
 * Finds the tests of one JUnit suite that were retried, where each try is a case of its own.
 * gotestsum and Gradle write the early tries as failures. pytest writes them as passes.
 */
export class Retries {
  readonly #isPytest: boolean;
  readonly #failures = new Map<string, Try>();
  readonly #passes = new Map<string, Try>();
  readonly #repeats = new Map<string, { first: Try; later: Try[] }>();

  constructor(isPytest: boolean) {
    this.#isPytest = isPytest;
  }

  /** How many tries were followed by another. A header may count them among its failures. */
  get size(): number {
    return [...this.#repeats.values()].reduce((sum, { later }) => sum + later.length, 0);
  }

  /** Whether the case repeats an earlier one. If so, it is held until `settle`. */
  holds(current: Try): boolean {
    // A skip tries nothing again. Taken for the last try, it would hide its namesake's failure.
    if (current.outcome === "skipped") return false;
    if (!this.#isPytest && this.#failures.size === 0 && !hasFailed(current)) return false;
    const key = keyOf(current.test);
    const first = this.#repeats.get(key)?.first ?? this.#failures.get(key) ?? this.#passes.get(key);
    if (first) {
      const repeat = this.#repeats.get(key) ?? { first, later: [] };
      repeat.later.push(current);
      this.#repeats.set(key, repeat);
    } else if (hasFailed(current)) {
      // Its message is in the tally already, and a suite can have thousands of failures.
      this.#failures.set(key, { ...current, message: "" });
    } else if (this.#isPytest && current.outcome === "passed") {
      this.#rememberPass(key, current);
    }
    return first !== undefined;
  }

  /**
   * Counts each retried test once, by its last try, and returns the cases that are no retries.
   * pytest's header leaves early tries out, so one that counts every case shows real duplicates.
   */
  settle(tally: Tally, headerCountsAll: boolean): Try[] {
    const others: Try[] = [];
    for (const { first, later } of this.#repeats.values()) {
      const last = later.at(-1) ?? first;
      // pytest writes a failing test whose teardown fails too as two cases, and counts both.
      const isTeardown = first.outcome === "failed" && last.outcome === "errored";
      if (this.#isPytest && (headerCountsAll || isTeardown)) {
        for (const one of later) others.push(one);
      } else {
        tally.replaceWithRetry(first, last);
      }
    }
    return others;
  }

  #rememberPass(key: string, pass: Try): void {
    this.#passes.set(key, pass);
    if (this.#passes.size < 2 * REMEMBERED_PASSES) return;
    for (const old of [...this.#passes.keys()].slice(0, REMEMBERED_PASSES)) {
      this.#passes.delete(old);
    }
  }
}

function hasFailed({ outcome }: Try): boolean {
  return outcome === "failed" || outcome === "errored";
}
