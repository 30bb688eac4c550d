import type { Layout } from "../store/layout.ts";
import { foreignLock } from "../store/lock.ts";
import { describeHolder } from "../store/owner.ts";
import type { Finding } from "../verdict/findings.ts";

/** The locks that would refuse a run, and that no runner will ever recover by itself. */
export function lockFindings(layout: Layout, tasks: readonly string[]): Finding[] {
  const locks = [
    { task: null, subject: layout.statePath, path: layout.stateLock },
    ...tasks.map((task) => ({ task, subject: task, path: layout.taskLock(task) })),
  ];
  return locks.flatMap(({ task, subject, path }): Finding[] => {
    const lock = foreignLock(path);
    if (!lock) return [];
    const who = describeHolder(lock.holder);
    const message = `${subject} is locked by ${who}. If that is gone, run: checkpoint repair --unlock`;
    return [{ code: "locked", task, message, paths: [], effect: "warns" }];
  });
}
