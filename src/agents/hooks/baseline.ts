import { snapshotOnDisk } from "../../gate/weakening/since-snapshot.ts";
import { findCommit, readCommitted, repositoryAround } from "../../git/revisions.ts";
import { REGISTRY_PATH } from "../../registry/types.ts";
import type { Standing } from "../../render/brief.ts";
import { digestOf } from "../../support/digest.ts";
import { type Files, lookAtFiles } from "./files.ts";
import type { Baseline } from "./memory.ts";
import { projectOf, type Visit } from "./visit.ts";

/** In characters: about ten thousand files. */
const LARGEST_UNASKED_MANIFEST = 2 ** 20;

export async function baselineAtStart(
  visit: Visit,
  standing: Standing,
  hasScope: boolean,
): Promise<Baseline> {
  const project = projectOf(visit);
  const files = await lookAtFiles(visit.root, project);
  const keepsManifest = hasScope || files.manifest.length <= LARGEST_UNASKED_MANIFEST;
  return {
    commit: await headWithRegistry(visit.root),
    registry: project ? await snapshotOnDisk(project.root) : null,
    digest: digestFor(files, standing),
    manifest: keepsManifest ? files.manifest : null,
  };
}

/** For a root that the conversation has come to after its start, such as a new worktree. */
export async function lateBaseline(root: string): Promise<Baseline> {
  return { commit: await headWithRegistry(root), registry: null, digest: null, manifest: null };
}

/** Without a commit, the first registry that can be read is the only thing to hold later ones to. */
export async function completed(baseline: Baseline, visit: Visit): Promise<Baseline> {
  const project = projectOf(visit);
  if (!project || baseline.registry !== null || baseline.commit !== null) return baseline;
  return { ...baseline, registry: await snapshotOnDisk(project.root) };
}

/** The records are not among the files, but damaging them is a change too. */
export function digestFor(files: Files, standing: Standing): string {
  return digestOf([files.digest, standing.kind]);
}

/** Null outside git, and where git does not hold the project: no comparison could be made. */
async function headWithRegistry(root: string): Promise<string | null> {
  const repository = await repositoryAround(root).catch(() => undefined);
  const head = repository && (await findCommit(repository, "HEAD"));
  if (!repository || !head) return null;
  return (await readCommitted(repository, head, repository.prefix + REGISTRY_PATH)) ? head : null;
}
