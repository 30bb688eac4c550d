import { lstatSync } from "node:fs";
import { entryFor } from "../inputs/entry-for.ts";
import { matcherOf } from "../inputs/glob.ts";
import { resolvePath } from "../inputs/resolve.ts";
import type { Scan } from "../inputs/scan.ts";
import type { TreeNode } from "../inputs/tree.ts";
import type { Project } from "../project/project.ts";
import { withPrerequisites } from "../registry/graph.ts";
import type { Task } from "../registry/types.ts";
import { remembered } from "../support/memo.ts";
import { pathInside } from "../support/paths.ts";
import { systemPath } from "../support/raw-names.ts";
import { withoutRepeats } from "../support/text.ts";
import type { Uncovered } from "./classify.ts";
import type { FilesBefore } from "./files-before.ts";
import { type Coverage, FIX_KEYS, type Fix, type UndeclaredRead } from "./types.ts";

/** From this many files on, their folder is suggested in their place. */
const FILES_FOR_A_FOLDER = 4;

export interface AfterAudit {
  project: Project;
  task: Task;
  filesBefore: FilesBefore;
  /** The files after the run. */
  scan: Scan;
  startedAt: number;
  changedFolders: ReadonlySet<string>;
}

/** Finds the entries that account for these files. An input entry is tried before it is offered. */
export async function withFixes(
  uncovered: Uncovered[],
  afterAudit: AfterAudit,
): Promise<Pick<Coverage, "undeclared" | "add">> {
  const nodes = uncovered.flatMap(({ node }) => node ?? []);
  const fixes = await fixesFor(nodes, afterAudit);
  const undeclared = uncovered.map(
    ({ path, node }): UndeclaredRead => ({
      path,
      ignored: node?.isIgnored ?? false,
      fix: (node && fixes.get(node)) ?? null,
    }),
  );
  return { undeclared, add: entriesToAdd(undeclared, afterAudit.task) };
}

async function fixesFor(nodes: TreeNode[], afterAudit: AfterAudit): Promise<Map<TreeNode, Fix>> {
  const fixes = new Map<TreeNode, Fix>();
  const producerOf = producersFor(afterAudit);
  for (const node of nodes) {
    const producer = producerOf(node.path);
    if (producer) {
      fixes.set(node, { key: "needs", entry: producer.name });
    } else if (node.isIgnored && wasChanged(node, afterAudit.startedAt)) {
      // As an input, a cache that the check keeps for itself would change in every run.
      fixes.set(node, { key: "outputs", entry: entryFor(node.path) });
    }
  }
  for (const propose of [byFolder, byName]) {
    const unfixed = nodes.filter((node) => !fixes.has(node));
    const proposals = await propose(unfixed, afterAudit);
    for (const [node, fix] of await verified(proposals, afterAudit)) fixes.set(node, fix);
  }
  return fixes;
}

function entriesToAdd(undeclared: UndeclaredRead[], task: Task): Coverage["add"] {
  const add: Coverage["add"] = {};
  for (const key of FIX_KEYS) {
    const entries = undeclared.flatMap(({ fix }) => (fix?.key === key ? fix.entry : []));
    if (entries.length > 0) add[key] = withoutRepeats(entries);
  }
  // `**` may be implied, and then writing any other entry would drop it.
  if (task.files[0] === "**") add.files?.unshift("**");
  return add;
}

/** Finds the task that writes a path, among those that this one could need without a cycle. */
function producersFor({ project, task }: AfterAudit): (path: string) => Task | undefined {
  const { registry } = project;
  const candidates = [...registry.tasks.values()]
    .filter(({ outputs, enabled, manual }) => outputs.length > 0 && enabled && !manual)
    .filter((other) => !withPrerequisites(registry, [other]).includes(task))
    .map((other) => ({ other, writes: matcherOf(other.outputs) }));
  return (path) => candidates.find(({ writes }) => writes(path))?.other;
}

function wasChanged({ location }: TreeNode, since: number): boolean {
  const stats = lstatSync(systemPath(location), { throwIfNoEntry: false });
  return !stats || (stats.mtimeMs >= since && stats.ctimeMs >= since);
}

async function byFolder(nodes: TreeNode[], afterAudit: AfterAudit): Promise<Map<TreeNode, Fix>> {
  const { project, filesBefore, changedFolders } = afterAudit;
  const members = new Map<TreeNode, TreeNode[]>();
  for (const node of nodes) {
    const folder = filesBefore.folderFor(node);
    if (folder) remembered(members, folder, () => []).push(node);
  }
  const folders = [...members]
    .filter(([, files]) => files.length >= FILES_FOR_A_FOLDER)
    .map(([folder]) => folder)
    .filter(({ location }) => !changedFolders.has(pathInside(project.root, location) ?? ""))
    .sort((a, b) => a.path.length - b.path.length);

  const proposals = new Map<TreeNode, Fix>();
  for (const node of nodes) {
    const folder = folders.find(
      ({ path, isIgnored }) => isIgnored === node.isIgnored && node.path.startsWith(`${path}/`),
    );
    if (folder) proposals.set(node, asInput(folder, entryFor(folder.path)));
  }
  return proposals;
}

async function byName(
  nodes: TreeNode[],
  { project, scan }: AfterAudit,
): Promise<Map<TreeNode, Fix>> {
  const proposals = new Map<TreeNode, Fix>();
  for (const node of nodes) {
    const { kind } = await resolvePath(scan.tree, project.root, node.path);
    // A link that leads outside is refused when it is named, but a glob may match it.
    const entry =
      kind === "outside" ? entryFor(node.path).replace(/.$/su, "?") : entryFor(node.path);
    proposals.set(node, asInput(node, entry));
  }
  return proposals;
}

/** An ignored file is absent from a fresh clone, where `files` would report it missing. */
function asInput({ isIgnored }: TreeNode, entry: string): Fix {
  return { key: isIgnored ? "optionalFiles" : "files", entry };
}

/** A glob or a folder passes over what is ignored or excluded, so only a trial can tell. */
async function verified(
  proposals: Map<TreeNode, Fix>,
  { task, scan }: AfterAudit,
): Promise<[TreeNode, Fix][]> {
  const working: [TreeNode, Fix][] = [];
  for (const key of ["files", "optionalFiles"] as const) {
    const tried = [...proposals].filter(([, fix]) => fix.key === key);
    if (tried.length === 0) continue;
    const entries = withoutRepeats([...task[key], ...tried.map(([, { entry }]) => entry)]);
    const { inputs } = await scan.current({ ...task, [key]: entries });
    const covered = new Set(inputs.files().map(({ path }) => path));
    for (const [node, fix] of tried) {
      if (covered.has(node.path)) working.push([node, fix]);
    }
  }
  return working;
}
