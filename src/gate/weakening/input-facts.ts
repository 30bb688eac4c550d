import { definitionOf } from "../../inputs/fingerprint.ts";
import { type CurrentInputs, Scan, type ScanSubject } from "../../inputs/scan.ts";
import type { Selection } from "../../registry/select.ts";
import { type Registry, reportPatterns, type Task } from "../../registry/types.ts";
import { canonicalJson } from "../../support/digest.ts";
import { CheckpointError } from "../../support/errors.ts";
import { recordOrReportMatcher } from "../written-by-checks.ts";
import { counterparts, guardedTasks } from "./counterparts.ts";
import { placesOf } from "./places.ts";
import type { InputFacts } from "./weakenings.ts";

/** Applies the earlier registry to the current files, where that can make a difference. */
export async function inputFacts(
  before: Registry,
  subject: ScanSubject,
  scan: Scan,
  selection: Selection,
): Promise<InputFacts> {
  const { registry, root } = subject;
  const became = counterparts(before, registry);
  const oldScan = new Scan({ ...subject, registry: before }, { tree: scan.tree });
  const hidesTheSame = hidingOf(before) === hidingOf(registry);
  const isRecordOrReport = recordOrReportMatcher(registry);
  const lost = new Map<string, string[]>();
  const redefined: Task[] = [];

  for (const old of guardedTasks(before, selection)) {
    const now = became.get(old.name);
    if (!now || (hidesTheSame && selectionOf(old) === selectionOf(now))) continue;
    redefined.push(old, now);
    const oldFiles = (await inputsUnlessOutside(oldScan, old))?.inputs.files() ?? [];
    const newFiles = (await inputsUnlessOutside(scan, now))?.inputs.files() ?? [];
    const kept = new Set(newFiles.map(({ path }) => path));
    const dropped = oldFiles
      .filter(({ path, source }) => !kept.has(path) && !isRecordOrReport(path, source.location))
      .map(({ path }) => path);
    lost.set(old.name, dropped);
  }
  return { lost, places: await placesOf(redefined, scan.tree, root) };
}

/** A definition that names something outside the root cannot run, and so covers nothing. */
export async function inputsUnlessOutside(
  scan: Scan,
  task: Task,
): Promise<CurrentInputs | undefined> {
  try {
    return await scan.current(task);
  } catch (error) {
    if (error instanceof CheckpointError && error.code === "outside-root") return undefined;
    throw error;
  }
}

function selectionOf(task: Task): string {
  const { files, optionalFiles, outputs } = definitionOf(task);
  return canonicalJson({ files, optionalFiles, outputs });
}

/** The settings that take files from every task. */
function hidingOf({ exclude, state, evidence, tasks }: Registry): string {
  return canonicalJson([exclude, state, evidence, [...tasks.values()].flatMap(reportPatterns)]);
}
