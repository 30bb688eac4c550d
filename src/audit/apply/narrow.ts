import { Glob } from "../../inputs/glob.ts";
import type { Scan } from "../../inputs/scan.ts";
import { withPrerequisites } from "../../registry/graph.ts";
import type { Registry, Task } from "../../registry/types.ts";
import { remembered } from "../../support/memo.ts";
import type { Observation } from "../observation.ts";
import type { KeptGroup, LeftOutGroup } from "../types.ts";
import { type Group, groupsFor } from "./groups.ts";
import { type Use, usesIn } from "./uses.ts";

export interface Narrowing {
  leftOut: LeftOutGroup[];
  kept: KeptGroup[];
  /** The task's own input files that are left. */
  remaining: string[];
}

/** Works out what tasks can leave out, from the traces that are known to be complete. */
export class Narrower {
  readonly #registry: Registry;
  readonly #observations: Map<Task, Observation>;
  readonly #uses = new Map<Observation, Use[]>();

  constructor(registry: Registry, complete: Observation[]) {
    this.#registry = registry;
    this.#observations = new Map(complete.map((observation) => [observation.task, observation]));
  }

  async narrow(observation: Observation): Promise<Narrowing> {
    const { scan } = observation;
    let { task } = observation;
    let remaining = await pathsOf(scan, task);
    const leftOut: LeftOutGroup[] = [];
    const kept: KeptGroup[] = [];

    for (const group of groupsFor(task, remaining)) {
      // That no such file was opened shows nothing where there is none: a formatter would read the first.
      const present = remaining.filter(group.has);
      const patterns = group.patterns.filter((pattern) => present.some(matching(pattern)));
      if (patterns.length === 0) continue;
      const entries = patterns.map((pattern) => `!${pattern}`);
      const narrower = { ...task, files: [...task.files, ...entries] };
      const after = new Set(await pathsOf(scan, narrower));
      const dropped = remaining.filter((path) => !after.has(path));

      const name = { kind: group.kind, package: group.package };
      const reason =
        this.#useOf(group, observation) ??
        (await obstacleTo(narrower, group, dropped, scan)) ??
        (await this.#dependentOn(group, dropped, observation));
      if (reason !== undefined) {
        kept.push({ ...name, reason });
        continue;
      }
      leftOut.push({ ...name, entries, count: dropped.length });
      [task, remaining] = [narrower, [...after]];
    }
    return { leftOut, kept, remaining };
  }

  #useOf(group: Group, observation: Observation): string | undefined {
    const uses = remembered(this.#uses, observation, () => usesIn(observation));
    return uses.find(({ path }) => group.has(path))?.description;
  }

  /** A task's pass rests on its prerequisites' inputs too, so it may list none of these itself. */
  async #dependentOn(
    group: Group,
    dropped: string[],
    { task, scan }: Observation,
  ): Promise<string | undefined> {
    for (const other of this.#registry.tasks.values()) {
      if (other === task || !withPrerequisites(this.#registry, [other]).includes(task)) continue;
      const own = new Set(await pathsOf(scan, other));
      if (dropped.every((path) => own.has(path))) continue;
      const traced = this.#observations.get(other);
      if (!traced)
        return `${other.name} has them only through it, and was not traced with it, as by --all`;
      const use = this.#useOf(group, traced);
      if (use !== undefined) return `${use}, and has it only through ${task.name}`;
    }
    return undefined;
  }
}

async function obstacleTo(
  narrower: Task,
  group: Group,
  dropped: string[],
  scan: Scan,
): Promise<string | undefined> {
  const [emptied] = (await scan.current(narrower)).inputs.missing;
  if (emptied !== undefined) return `its entry ${emptied} would match nothing`;
  if (dropped.length === 0) return "its entries name them";
  const other = dropped.find((path) => !group.has(path));
  return other === undefined ? undefined : `${other} would be left out with them`;
}

function matching(pattern: string): (path: string) => boolean {
  const glob = Glob.of([pattern]);
  return (path) => glob.matches(path);
}

async function pathsOf(scan: Scan, task: Task): Promise<string[]> {
  return (await scan.current(task)).inputs.files().map(({ path }) => path);
}
