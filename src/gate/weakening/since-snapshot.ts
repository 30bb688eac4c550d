import { DiskTree } from "../../inputs/disk-tree.ts";
import type { Scan } from "../../inputs/scan.ts";
import type { FileTree } from "../../inputs/tree.ts";
import type { Project } from "../../project/project.ts";
import { cachedScan } from "../../project/scans.ts";
import { registryInGit } from "../../project/stored.ts";
import { readRegistryFile } from "../../registry/load.ts";
import type { Selection } from "../../registry/select.ts";
import { decodeText } from "../../support/text.ts";
import type { Finding } from "../../verdict/findings.ts";
import { inputFacts } from "./input-facts.ts";
import { registryOf, type Snapshot, takeSnapshot } from "./snapshot.ts";
import { weakenings } from "./weakenings.ts";

/** The checks of the working tree. It can be stored, and given to `weakenedSince` later. */
export function snapshotOnDisk(
  root: string,
  tree: FileTree = new DiskTree(root),
): Promise<Snapshot> {
  return takeSnapshot(decodeText(readRegistryFile(root)), tree, root);
}

/** The checks of a commit or the index, which `label` names in messages. */
export async function snapshotInGit(
  root: string,
  tree: FileTree,
  label: string,
): Promise<Snapshot> {
  return takeSnapshot(await registryInGit(root, tree, label), tree, root);
}

/** How the working tree's checks are weaker than they were in the snapshot. */
export async function weakenedSince(
  project: Project,
  before: Snapshot,
  selection: Selection = {},
): Promise<Finding[]> {
  const scan = cachedScan(project);
  const after = await snapshotOnDisk(project.root, scan.tree);
  return weakenedBetween(before, after, { project, scan }, selection);
}

export async function weakenedBetween(
  before: Snapshot,
  after: Snapshot,
  { project, scan }: { project: Project; scan: Scan },
  selection: Selection,
): Promise<Finding[]> {
  const facts = await inputFacts(registryOf(before) ?? project.registry, project, scan, selection);
  return weakenings(before, after, facts, selection);
}
