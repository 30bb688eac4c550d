import type { Examiner, Expectations } from "./types.ts";

export type * from "./types.ts";

/** Watches one run of a check. `cwd` is the child's absolute working folder. */
export function createExaminer(expect: Expectations, _context: { cwd: string }): Examiner {
  return {
    write() {},
    async judge() {
      if (Object.values(expect).some((value) => value !== undefined)) {
        throw new Error("expectations cannot be judged yet");
      }
      return { tests: null, failures: [], reports: [], unmet: [] };
    },
  };
}
