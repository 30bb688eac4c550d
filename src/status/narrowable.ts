import { kindOfFile } from "../inputs/file-kinds.ts";
import type { Layout } from "../store/layout.ts";
import { readNeededKinds } from "../store/needed-kinds.ts";
import type { TaskStatus } from "./status-report.ts";

export interface Narrowable {
  /** Tasks that `audit --apply` might spare the rerun that is due. Absent if there are none. */
  narrowable?: string[];
}

/** The tasks whose pass was lost only to prose, pictures or settings, which they may never read. */
export function narrowableTasks(layout: Layout, tasks: readonly TaskStatus[]): string[] {
  if (process.platform !== "linux") return [];
  return tasks.filter((task) => isNarrowable(layout, task)).map(({ name }) => name);
}

function isNarrowable(layout: Layout, { name, status, run, reasons }: TaskStatus): boolean {
  const [reason, ...others] = reasons.filter(({ code }) => !code.startsWith("prerequisite-"));
  if (status !== "pending" || run?.status !== "passed") return false;
  if (reason?.code !== "inputs-changed" || others.length > 0) return false;
  const { added = [], modified = [], removed = [] } = reason;
  const paths = [...added, ...modified, ...removed];
  // An audit leaves out only what is there, so it would do nothing about removed files alone.
  if (paths.length === removed.length || !paths.every(kindOfFile)) return false;
  const needed = readNeededKinds(layout, name);
  return !paths.some((path) => needed.includes(kindOfFile(path)));
}
