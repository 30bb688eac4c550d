import { withPrerequisites } from "../registry/graph.ts";
import { taskNamed } from "../registry/select.ts";
import type { Registry } from "../registry/types.ts";
import type { Status } from "../store/record.ts";

/** As a CI system takes it: one job for each value of `task`. */
export interface Matrix {
  task: string[];
}

/** What is due, and what `run <task> --with-needs` can do on a machine that has built nothing. */
export function matrixOf(
  registry: Registry,
  verdicts: { name: string; status: Status; demanded: boolean }[],
): Matrix {
  const canRunUnattended = (name: string): boolean =>
    withPrerequisites(registry, [taskNamed(registry, name)]).every(
      ({ enabled, manual }) => enabled && !manual,
    );
  const due = verdicts.filter(
    ({ status, demanded }) => demanded && status !== "passed" && status !== "running",
  );
  return { task: due.map(({ name }) => name).filter(canRunUnattended) };
}
