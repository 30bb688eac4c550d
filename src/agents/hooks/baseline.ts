import { snapshotOnDisk } from "../../gate/weakening/since-snapshot.ts";
import { findCommit, readCommitted, repositoryAround } from "../../git/revisions.ts";
import { REGISTRY_PATH } from "../../registry/types.ts";
import type { GateState } from "../../render/brief.ts";
import { digestOf } from "../../support/digest.ts";
import type { Baseline } from "./conversation-store.ts";
import { type Files, scanFiles } from "./files.ts";
import type { HookRoot } from "./root.ts";

/** In characters: about ten thousand files. */
const LARGEST_MANIFEST_WITHOUT_SCOPE = 2 ** 20;

export async function baselineAtStart(
  { root, project }: HookRoot,
  state: GateState,
  hasScope: boolean,
): Promise<Baseline> {
  const files = await scanFiles(root, project);
  const keepsManifest = hasScope || files.manifest.length <= LARGEST_MANIFEST_WITHOUT_SCOPE;
  return {
    commit: await headWithRegistry(root),
    registry: project ? await snapshotOnDisk(project.root) : null,
    digest: digestFor(files, state),
    manifest: keepsManifest ? files.manifest : null,
  };
}

/** For a root that the conversation has come to after its start, such as a new worktree. */
export async function lateBaseline(root: string): Promise<Baseline> {
  return { commit: await headWithRegistry(root), registry: null, digest: null, manifest: null };
}

/**
 * For a fork, or a resume whose stored state is gone. The earlier work may have weakened the
 * registry and committed that, so HEAD alone would excuse it.
 */
export async function midwayBaseline({ root, project, store }: HookRoot): Promise<Baseline> {
  const earlier = project && store?.readLatest(project.layout)?.baseline;
  return {
    ...(await lateBaseline(root)),
    inherited: earlier?.inherited ?? earlier?.registry ?? undefined,
  };
}

/** With no commit to compare with, the first readable registry becomes the baseline. */
export async function withRegistrySnapshot(
  baseline: Baseline,
  { project }: HookRoot,
): Promise<Baseline> {
  if (!project || baseline.registry !== null || baseline.commit !== null) return baseline;
  return { ...baseline, registry: await snapshotOnDisk(project.root) };
}

/** The gate's kind is included so that damaging `state.json`, which is not listed, counts as a change. */
export function digestFor(files: Files, state: GateState): string {
  return digestOf([files.digest, state.kind]);
}

/** Null outside git, and where git does not hold the project: no comparison could be made. */
async function headWithRegistry(root: string): Promise<string | null> {
  const repository = await repositoryAround(root).catch(() => undefined);
  const head = repository && (await findCommit(repository, "HEAD"));
  if (!repository || !head) return null;
  return (await readCommitted(repository, head, repository.prefix + REGISTRY_PATH)) ? head : null;
}
