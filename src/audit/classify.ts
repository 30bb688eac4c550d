import { join } from "node:path";
import { Glob, matcherOf } from "../inputs/glob.ts";
import { ownFiles } from "../inputs/own-files.ts";
import type { Scan } from "../inputs/scan.ts";
import type { TreeNode } from "../inputs/tree.ts";
import { childEnvironment } from "../inputs/variables.ts";
import { findExecutable } from "../platform/index.ts";
import type { Project } from "../project/project.ts";
import { withPrerequisites } from "../registry/graph.ts";
import type { Task } from "../registry/types.ts";
import { remembered } from "../support/memo.ts";
import { pathInside } from "../support/paths.ts";
import { byteOrder } from "../support/raw-names.ts";
import { isBytecode } from "./bytecode.ts";
import type { EntryBefore, FilesBefore } from "./files-before.ts";
import type { Accesses } from "./trace/access-tracker.ts";
import { Links } from "./trace/links.ts";
import type { OtherReads } from "./types.ts";

export const GIT_FOLDERS = Glob.of(["**/.git"]);

export interface Uncovered {
  path: string;
  /** Absent where no entry can reach the file. */
  node: TreeNode | undefined;
}

export interface Classified {
  declaredCount: number;
  uncovered: Uncovered[];
  otherReads: OtherReads[];
}

/** Every path whose bytes are in the task's fingerprint, those of its prerequisites included. */
export async function declaredPaths(
  project: Project,
  scan: Scan,
  task: Task,
): Promise<Set<string>> {
  const declared = new Set<string>();
  for (const member of withPrerequisites(project.registry, [task])) {
    for (const { path } of (await scan.current(member)).inputs.files()) declared.add(path);
    for (const path of toolPaths(project, member)) declared.add(path);
  }
  return declared;
}

function toolPaths({ root, env }: Project, task: Task): string[] {
  return task.tools.flatMap((name) => {
    const tool = findExecutable(name, join(root, task.cwd), childEnvironment(root, task, env));
    if (tool === undefined) return [];
    const { destination, links } = new Links().follow(tool);
    return [destination, ...links].flatMap((step) => pathInside(root, step)?.normalize() ?? []);
  });
}

/** Sorts what the check read into inputs, files that need no entry, and the rest. */
export function classify(
  { registry }: Project,
  task: Task,
  { filesBefore, declared }: { filesBefore: FilesBefore; declared: ReadonlySet<string> },
  accesses: Accesses,
): Classified {
  const own = ownFiles(registry);
  const producers = withPrerequisites(registry, [task]).map((member) => ({
    member,
    writes: matcherOf(member.outputs),
  }));
  const result: Classified = { declaredCount: 0, uncovered: [], otherReads: [] };
  const groups = new Map<string, OtherReads>();
  const summarise = (kind: OtherReads["kind"], name: string | null = null, count = 1): void => {
    remembered(groups, `${kind} ${name}`, () => ({ kind, name, count: 0 })).count += count;
  };
  if (accesses.made.size > 0) summarise("made", null, accesses.made.size);

  for (const spelling of accesses.read) {
    const before = filesBefore.at(spelling);
    const node = before.kind === "found" ? before.node : undefined;
    if (node?.kind === "folder" || node?.kind === "special") continue;
    const path = node?.path ?? spelling.normalize();
    const producer = producers.find(({ writes }) => writes(path))?.member;

    if (declared.has(path)) result.declaredCount += 1;
    else if (GIT_FOLDERS.matches(path)) summarise("git");
    else if (own.matches(path)) summarise("checkpoint");
    else if (before.kind === "absent") summarise("made");
    else if (producer === task) summarise("outputs");
    else if (producer) summarise("prerequisite-outputs", producer.name);
    else if (isBytecode(path) && !isDependency(before)) summarise("cache", "**/__pycache__");
    else if (before.kind === "summarised") summarise(before.folder.kind, before.folder.path);
    else result.uncovered.push({ path, node });
  }

  result.uncovered.sort((a, b) => byteOrder(a.path, b.path));
  result.otherReads = [...groups].sort(([a], [b]) => byteOrder(a, b)).map(([, group]) => group);
  return result;
}

function isDependency(before: EntryBefore): boolean {
  return before.kind === "summarised" && before.folder.kind === "dependencies";
}
