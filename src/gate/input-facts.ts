import { whichAreIgnored } from "../git/listing.ts";
import { definitionOf } from "../inputs/fingerprint.ts";
import { anchorsOf, splitEntries } from "../inputs/glob.ts";
import type { InputFile } from "../inputs/hasher.ts";
import { UNHEARD_OF_NAME } from "../inputs/ignores.ts";
import { resolvePath } from "../inputs/resolve.ts";
import { Scan, type ScanSubject } from "../inputs/scan.ts";
import { StatCache } from "../inputs/stat-cache.ts";
import { childPath, type FileTree } from "../inputs/tree.ts";
import type { Selection } from "../registry/select.ts";
import { type Registry, reportPatterns, type Task } from "../registry/types.ts";
import { canonicalJson } from "../support/digest.ts";
import { CheckpointError } from "../support/errors.ts";
import { withoutRepeats } from "../support/text.ts";
import { counterparts, guardedTasks } from "./counterparts.ts";
import type { Place } from "./narrowed.ts";
import type { InputFacts } from "./weakenings.ts";
import { recordOrReportTest } from "./written-by-checks.ts";

/** Applies the earlier registry to today's files, where that can make a difference. */
export async function inputFacts(
  before: Registry,
  subject: ScanSubject,
  scan: Scan,
  selection: Selection,
): Promise<InputFacts> {
  const { registry, root } = subject;
  const became = counterparts(before, registry);
  const oldScan = new Scan({ ...subject, registry: before }, new StatCache(), { tree: scan.tree });
  const hidesTheSame = hidingOf(before) === hidingOf(registry);
  const isRecordOrReport = recordOrReportTest(registry);
  const lost = new Map<string, string[]>();
  const redefined: Task[] = [];

  for (const old of guardedTasks(before, selection)) {
    const now = became.get(old.name);
    if (!now || (hidesTheSame && selectionOf(old) === selectionOf(now))) continue;
    redefined.push(old, now);
    const kept = new Set((await filesOf(scan, now)).map(({ path }) => path));
    const dropped = (await filesOf(oldScan, old)).filter(
      ({ path, location }) => !kept.has(path) && !isRecordOrReport(path, location),
    );
    lost.set(
      old.name,
      dropped.map(({ path }) => path),
    );
  }
  return { lost, places: await placesOf(redefined, scan.tree, root) };
}

/** What is at the fixed start of each of the tasks' entries. */
export async function placesOf(
  tasks: Task[],
  tree: FileTree,
  root: string,
): Promise<Map<string, Place>> {
  const entries = tasks.flatMap(
    (task) => splitEntries([...task.files, ...task.optionalFiles]).wanted,
  );
  const bases = withoutRepeats(entries.flatMap(anchorsOf).map(({ base }) => base));
  const places = new Map<string, Place>();
  for (const base of bases) places.set(base, await placeAt(base, tree, root));

  const absent = bases.filter((base) => places.get(base) === "absent");
  const probesOf = (base: string): string[] => [base, childPath(base, UNHEARD_OF_NAME)];
  const ignored =
    absent.length > 0 ? await whichAreIgnored(root, absent.flatMap(probesOf)) : undefined;
  for (const base of absent) {
    if (probesOf(base).some((probe) => ignored?.has(probe))) places.set(base, "ignored");
  }
  return places;
}

async function placeAt(path: string, tree: FileTree, root: string): Promise<Place> {
  const found = await resolvePath(tree, root, path);
  if (found.kind === "unreadable") return "folder";
  if (found.kind !== "found") return "absent";
  const { node } = found;
  if (node.kind !== "folder") return node.isIgnored ? "ignored" : "file";
  return (await tree.ignoresContents(node)) ? "ignored" : "folder";
}

/** A definition that names something outside the root cannot run, and so covers nothing. */
export async function filesOf(scan: Scan, task: Task): Promise<InputFile[]> {
  try {
    return (await scan.today(task)).inputs.files();
  } catch (error) {
    if (error instanceof CheckpointError && error.code === "outside-root") return [];
    throw error;
  }
}

function selectionOf(task: Task): string {
  const { files, optionalFiles, outputs } = definitionOf(task);
  return canonicalJson({ files, optionalFiles, outputs });
}

function hidingOf({ exclude, state, evidence, tasks }: Registry): string {
  return canonicalJson([exclude, state, evidence, [...tasks.values()].flatMap(reportPatterns)]);
}
