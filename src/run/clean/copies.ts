import { join } from "node:path";
import { prerequisitesOf } from "../../registry/graph.ts";
import type { Registry, Task } from "../../registry/types.ts";
import { lazy, remembered } from "../../support/memo.ts";
import { sideBySide } from "../../support/side-by-side.ts";
import { attempt, refuse, STOPPED } from "../attempt.ts";
import { refusals } from "../refusals.ts";
import type { Session } from "../session.ts";
import type { Attempt, Attempter, RunRefusal } from "../types.ts";
import { CleanCopy } from "./copy.ts";
import { copyFailure, discard, requireScratchOutside, Scratch } from "./scratch.ts";
import { readSource, type Source } from "./source.ts";
import { staleInstallFor } from "./stale-install.ts";

/** Tasks that are joined by `needs`, and so share a copy. */
interface Group {
  tasks: Task[];
  unattempted: Set<Task>;
  folder: string;
}

/** Lets `work` attempt `tasks`, which include all that they need. Returns the copies that are kept. */
export async function withCleanCopies(
  session: Session,
  tasks: Task[],
  work: (copies: Attempter) => Promise<void>,
): Promise<string[]> {
  requireScratchOutside(session.project.root);
  const scratch = new Scratch();
  try {
    const copies = new CleanCopies(session, tasks, scratch.location);
    await work(copies);
    const kept = session.options.keep ? copies.roots : [];
    if (kept.length > 0) scratch.keep();
    return kept;
  } finally {
    await discard(join(scratch.location, "snapshot"));
    await scratch.close();
    // The checks ran elsewhere, but the user may have gone on editing here.
    session.rescan();
  }
}

class CleanCopies implements Attempter {
  readonly #session: Session;
  readonly #groups: Map<Task, Group>;
  readonly #copies = new Map<Group, CleanCopy>();
  readonly #source: () => Promise<Source>;

  constructor(session: Session, tasks: Task[], scratch: string) {
    this.#session = session;
    this.#groups = groupsOf(session.project.registry, tasks, scratch);
    this.#source = lazy(() => readSource(session, tasks, join(scratch, "snapshot")));
  }

  get roots(): string[] {
    return [...this.#copies.values()].map(({ root }) => root);
  }

  readonly conflict = (a: Task, b: Task): boolean => this.#groups.get(a) === this.#groups.get(b);

  readonly attempt = async (task: Task): Promise<Attempt> => {
    const session = this.#session;
    const group = this.#groups.get(task);
    if (!group) throw new Error(`${task.name} was not planned for a clean run.`);
    group.unattempted.delete(task);

    const prepared = await session.unlessStopped(() => this.#prepare(task, group));
    if (!prepared) return STOPPED;
    const { copy, inCopy, refusal } = prepared;
    const outcome = refusal ? await refuse(session, task, refusal) : await attempt(inCopy, task);

    const isIntact = outcome.kind !== "executed" || outcome.run.status === "passed";
    if (group.unattempted.size > 0) copy.leave(task, isIntact);
    // At once, so that twenty tasks do not need the room of twenty copies.
    else if (!session.options.keep) await discard(group.folder);
    return outcome;
  };

  async #prepare(
    task: Task,
    group: Group,
  ): Promise<{ copy: CleanCopy; inCopy: Session; refusal: RunRefusal | undefined }> {
    try {
      const source = await this.#source();
      const { stop } = this.#session;
      const copy = remembered(
        this.#copies,
        group,
        () => new CleanCopy(source, group.tasks, group.folder, stop),
      );
      await copy.enter(task);
      const problem = source.obstacles.get(task) ?? copy.programProblem(task);
      const refusal = problem
        ? refusals.cannotCopy(problem)
        : await staleInstallFor(this.#session, task);
      const inCopy = this.#session.inCopy(copy);
      // Hashed now, while git reads the same files. The scan keeps its answer or error for the run.
      const hashing = inCopy.scan.current(task).catch(() => {});
      await sideBySide([copy.refreshRepository(), hashing]);
      return { copy, inCopy, refusal };
    } catch (error) {
      throw copyFailure(error);
    }
  }
}

function groupsOf(registry: Registry, tasks: Task[], scratch: string): Map<Task, Group> {
  const neighbours = new Map(tasks.map((task) => [task, prerequisitesOf(registry, task)]));
  for (const task of tasks) {
    for (const need of prerequisitesOf(registry, task)) neighbours.get(need)?.push(task);
  }
  const groups = new Map<Task, Group>();
  for (const first of tasks) {
    if (groups.has(first)) continue;
    const members = new Set([first]);
    for (const member of members) {
      for (const neighbour of neighbours.get(member) ?? []) members.add(neighbour);
    }
    const folder = join(scratch, String(groups.size + 1));
    const group = { tasks: [...members], unattempted: members, folder };
    for (const member of members) groups.set(member, group);
  }
  return groups;
}
