import { listEntries } from "../../git/content.ts";
import type { Repository } from "../../git/revisions.ts";
import { withGitTree } from "../../inputs/git-tree.ts";
import { anchorsOf } from "../../inputs/glob.ts";
import type { ScanObserver } from "../../inputs/hasher.ts";
import { type CurrentInputs, Scan } from "../../inputs/scan.ts";
import type { Project } from "../../project/project.ts";
import { registryInGit } from "../../project/stored.ts";
import type { Task } from "../../registry/types.ts";
import type { RunRecord } from "../../store/record.ts";
import { canonicalJson } from "../../support/digest.ts";
import { withoutRepeats } from "../../support/text.ts";
import { counterparts } from "../weakening/counterparts.ts";
import { inputsUnlessOutside } from "../weakening/input-facts.ts";
import { placesOf } from "../weakening/places.ts";
import { registryOf } from "../weakening/snapshot.ts";

/** A task of the work, as an earlier commit had it. */
export interface EarlierTask {
  content: CurrentInputs;
  /** Entries that git ignores, such as a build's output. They say nothing about which commit ran. */
  uncommitted: string[];
}

/** Those of `tasks` that the commit has too, perhaps under another name. */
export async function tasksAt(
  project: Project,
  { repository, commit }: { repository: Repository; commit: string },
  tasks: readonly Task[],
  observer: ScanObserver,
): Promise<Map<Task, EarlierTask>> {
  const { root } = project;
  const entries = await listEntries(repository, { kind: "commit", commit });
  return withGitTree(repository, root, entries, async (tree) => {
    const found = new Map<Task, EarlierTask>();
    const registry = registryOf({ registry: await registryInGit(root, tree, commit), scripts: [] });
    if (!registry) return found;
    const scan = new Scan({ ...project, registry }, { ...observer, tree });
    const became = counterparts(registry, project.registry);
    for (const old of registry.tasks.values()) {
      const task = became.get(old.name);
      const earlier = task && tasks.includes(task) && (await describe(old, scan, root));
      if (task && earlier) found.set(task, earlier);
    }
    return found;
  });
}

async function describe(task: Task, scan: Scan, root: string): Promise<EarlierTask | undefined> {
  const content = await inputsUnlessOutside(scan, task);
  if (!content) return undefined;
  const places = await placesOf([task], scan.tree, root);
  const uncommitted = withoutRepeats([...task.files, ...task.optionalFiles]).filter((entry) =>
    anchorsOf(entry).every(({ base }) => places.get(base) === "ignored"),
  );
  return { content, uncommitted };
}

/** Whether the run was of this definition and these committed files. */
export function isRunOf(run: RunRecord, { content, uncommitted }: EarlierTask): boolean {
  const committed = (hashes: RunRecord["hashes"]): string =>
    canonicalJson(
      Object.entries(hashes)
        .filter(([entry]) => !uncommitted.includes(entry))
        .sort(),
    );
  return (
    canonicalJson(run.basis?.definition) === canonicalJson(content.basis.definition) &&
    committed(run.beforeHashes) === committed(content.inputs.hashes)
  );
}
