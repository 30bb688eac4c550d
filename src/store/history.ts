import { lstatSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { sha256 } from "../support/digest.ts";
import { causeOf } from "../support/errors.ts";
import { fileNameFor } from "../support/file-names.ts";
import { namesIn, readIfPresent, readJsonIfIntact } from "../support/files.ts";
import { nestsTooDeeply } from "../support/json-depth.ts";
import { lazy, remembered } from "../support/memo.ts";
import { decodeText } from "../support/text.ts";
import { writeDurably } from "./durable.ts";
import { type Environment, type EnvironmentMark, marksAmong } from "./environment.ts";
import type { Layout } from "./layout.ts";
import { conforms, isSealIntact, type RunRecord, runRecordSchema } from "./record.ts";
import { oldestFirst, parseRunName, type RunName, recordFileName } from "./run-names.ts";

export const LARGEST_RECORD = 16 * 2 ** 20;
export const MISNAMED = "it was renamed or moved";

const placeholderSchema = z.object({ rejected: z.string().max(500) });
const idsSchema = z.array(z.string());
const factsSchema = z.object({
  seen: idsSchema.optional(),
  clean: z.boolean().optional(),
  copiedFrom: z.string().optional(),
  environment: z.object({ machine: z.array(z.string()), digest: z.string() }).nullish(),
});

export interface ListedRun extends RunName {
  isImported: boolean;
  /** It arrived damaged, and what is stored is only a placeholder. */
  isRejected: boolean;
  /** From its marker. A pulled run has none, nor has one of an earlier release. */
  environment?: EnvironmentMark | undefined;
  /** Where its record is, if only the common store of the worktrees has it. */
  commonFolder?: string;
  /**
   * For a pulled record without `seen`: the earlier runs that did not pass and that its source had.
   * Undefined if the release that wrote the record pulled it too.
   */
  arrivedWith?: () => ReadonlySet<string> | undefined;
  // The rest come from the record, which is read only when one of them is asked for.
  /** The record's `seen`, unless it has none or is damaged. */
  seen?: () => ReadonlySet<string> | undefined;
  isClean?: () => boolean;
  /** Whether it checked a commit or the index, and not the working tree. */
  isFromGit?: () => boolean;
  /** Unlike the marker, this is there for a pulled or pruned run too. */
  ranOn?: () => Pick<Environment, "machine" | "digest"> | undefined;
}

export type ReadRun = { kind: "intact"; record: RunRecord } | { kind: "damaged"; cause: string };

/** Oldest first, with those that only the common store has. */
export function listRuns(layout: Layout, task: string): ListedRun[] {
  return withCommonRuns(layout, task, runsUnlessLinked(layout.runs(task), task));
}

export function withCommonRuns(layout: Layout, task: string, own: ListedRun[]): ListedRun[] {
  const common = layout.common?.layout;
  if (!common) return own;
  const all = new Map(own.map((run) => [run.runId, run]));
  const add = (commonFolder: string, isWanted: (run: ListedRun) => boolean): void => {
    for (const run of runsUnlessLinked(commonFolder, task).filter(isWanted)) {
      if (!all.has(run.runId)) all.set(run.runId, { ...run, commonFolder });
    }
  };
  add(common.runs(task), () => true);
  // This worktree may still have the pass that a failure, since pruned there, had overruled.
  const passes = [...all.values()].filter(({ outcome }) => outcome === "passed");
  const passed = new Set(passes.map(({ fingerprint }) => fingerprint));
  add(
    join(common.tombstones, fileNameFor(task)),
    ({ outcome, fingerprint }) => outcome !== "lifted" && passed.has(fingerprint),
  );
  return [...all.values()].sort(oldestFirst);
}

/** Whether it is in this checkout's own history, so that `state.json` may name it. */
export function isOwn({ commonFolder }: ListedRun): boolean {
  return commonFolder === undefined;
}

function runsUnlessLinked(folder: string, task: string): ListedRun[] {
  const names = namesIn(folder);
  const isLink = names.length > 0 && lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? [] : runsInFolder(folder, task, names);
}

/** `fileNames` are a listing of `folder`. */
export function runsInFolder(folder: string, task: string, fileNames: string[]): ListedRun[] {
  const runs = runsAmong(fileNames, (name) => {
    const read = readRecord(join(folder, name.fileName), task, name);
    return read.kind === "intact" ? read.record : undefined;
  });
  for (const run of runs) {
    if (run.isImported) run.arrivedWith = lazy(() => idsIn(join(folder, `${run.runId}.imported`)));
  }
  return runs;
}

function idsIn(marker: string): Set<string> | undefined {
  return setOf(idsSchema.safeParse(readJsonIfIntact(marker), { jitless: true }).data);
}

/** Oldest first. A run writes a record at each stage, and the latest stage stands for it. */
export function runsAmong(
  fileNames: readonly string[],
  recordOf?: (name: RunName) => unknown,
): ListedRun[] {
  const present = new Set(fileNames);
  const marks = marksAmong(fileNames);
  const runs = new Map<string, ListedRun>();
  for (const fileName of fileNames) {
    const name = parseRunName(fileName);
    if (!name) continue;
    const known = runs.get(name.runId);
    if (known && progressOf(known) >= progressOf(name)) continue;
    runs.set(name.runId, {
      ...name,
      isImported: present.has(`${name.runId}.imported`),
      isRejected: present.has(`${name.runId}.rejected`),
      environment: marks.get(name.runId),
      ...(recordOf && factsIn(() => recordOf(name))),
    });
  }
  return [...runs.values()].sort(oldestFirst);
}

export function factsIn(
  record: () => unknown,
): Pick<ListedRun, "seen" | "isClean" | "isFromGit" | "ranOn"> {
  const facts = lazy(() => factsSchema.safeParse(record(), { jitless: true }).data);
  return {
    seen: lazy(() => setOf(facts()?.seen)),
    isClean: () => facts()?.clean === true,
    isFromGit: () => facts()?.copiedFrom !== undefined,
    ranOn: () => facts()?.environment ?? undefined,
  };
}

function setOf(items: string[] | undefined): Set<string> | undefined {
  return items && new Set(items);
}

/** The names of each run's files, by its id. */
export function filesByRun(fileNames: readonly string[]): Map<string, string[]> {
  const files = new Map<string, string[]>();
  for (const name of fileNames) remembered(files, name.replace(/\..*/s, ""), () => []).push(name);
  return files;
}

function progressOf({ outcome, fingerprint }: RunName): number {
  if (outcome === "started") return fingerprint === null ? 0 : 1;
  // Two endings for one run can only come from tampering; the pass gives way.
  return outcome === "passed" ? 2 : 3;
}

export function readRun(layout: Layout, task: string, name: ListedRun): ReadRun {
  return readRecord(join(name.commonFolder ?? layout.runs(task), name.fileName), task, name);
}

function readRecord(location: string, task: string, name: RunName): ReadRun {
  try {
    const bytes = readIfPresent(location, { mostBytes: LARGEST_RECORD });
    return bytes ? parseRun(bytes, task, name) : { kind: "damaged", cause: "it is missing" };
  } catch (error) {
    return { kind: "damaged", cause: causeOf(error) };
  }
}

export function parseRun(bytes: Uint8Array, task: string, name: RunName): ReadRun {
  let record: unknown;
  try {
    record = JSON.parse(decodeText(bytes));
  } catch {
    return { kind: "damaged", cause: "it is not valid JSON" };
  }
  if (nestsTooDeeply(record)) return { kind: "damaged", cause: "it nests too deeply" };
  if (!conforms(runRecordSchema, record)) {
    const cause = placeholderSchema.safeParse(record).data?.rejected ?? "it is not a record";
    return { kind: "damaged", cause };
  }
  if (!isSealIntact(record)) return { kind: "damaged", cause: "it was edited" };
  if (record.task !== task || recordFileName(record) !== name.fileName) {
    return { kind: "damaged", cause: MISNAMED };
  }
  return { kind: "intact", record };
}

/** What is stored in place of a damaged record, so that it is not mistaken for no run at all. */
export function placeholderText(cause: string): string {
  return `${JSON.stringify({ rejected: cause })}\n`;
}

/** Adds a record to history, then drops the earlier records of the same run. */
export async function writeRun(layout: Layout, record: RunRecord): Promise<void> {
  const folder = layout.runs(record.task);
  const fileName = recordFileName(record);
  await writeDurably(join(folder, fileName), `${JSON.stringify(record, null, 2)}\n`);
  for (const other of namesIn(folder)) {
    const isStarted = other.startsWith(`${record.runId}.`) && other.endsWith(".started.json");
    if (isStarted && other !== fileName) rmSync(join(folder, other), { force: true });
  }
}

export function removeRun(folder: string, runId: string): void {
  removeFiles(folder, filesByRun(namesIn(folder)).get(runId) ?? []);
}

/** Removes the files of one run. The record goes first, so that a half-removed run is no run at all. */
export function removeFiles(folder: string, files: string[]): void {
  const rank = (name: string): number => {
    if (name.endsWith(".started.json")) return 0;
    return name.endsWith(".json") ? 1 : 2;
  };
  for (const name of files.sort((a, b) => rank(a) - rank(b))) {
    rmSync(join(folder, name), { force: true, recursive: true });
  }
}

/** The manifest's text, if it is there and is the one that the record names. */
export function readManifest(layout: Layout, record: RunRecord): Buffer | undefined {
  try {
    const bytes = readIfPresent(layout.runFile(record.task, record.runId, "manifest"));
    return bytes && sha256(bytes) === record.manifestHash ? bytes : undefined;
  } catch {
    return undefined;
  }
}
