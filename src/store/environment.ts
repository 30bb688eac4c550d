import { rmSync, writeFileSync } from "node:fs";
import * as z from "zod";
import { readJsonIfIntact } from "../support/files.ts";
import type { Layout, RunFileKind } from "./layout.ts";

const text = z.string();

const partSchema = z.looseObject({
  /** Any text is read, since a later release may add kinds. */
  kind: text as z.ZodType<"program" | "variable" | "packages" | "settings" | "outputs">,
  /** A program, a `$VARIABLE`, a folder of packages, a settings file or a prerequisite. */
  name: text,
  digest: text,
  /** For people: "22.3.0", or "214 packages". */
  version: text.optional(),
  /** Relative to the root if it lies inside, and otherwise absolute or starting with `~/`. */
  location: text.optional(),
  /** The variable or version file that chose this program. */
  chosenBy: text.optional(),
});

/** What a run ran on. It is no part of the fingerprint, and is compared only on its own machine. */
export const environmentSchema = z.looseObject({
  /** Opaque ids. A machine that has any one of them made the run. */
  machine: z.array(text),
  /** Of all the parts. */
  digest: text,
  ecosystems: z.array(text),
  parts: z.array(partSchema),
  /** Where each of the task's `tools` was found. The fingerprint has their digests. */
  tools: z.record(text, text).optional(),
});

export type Environment = z.infer<typeof environmentSchema>;
export type EnvironmentPart = z.infer<typeof partSchema>;

/** A run's `.packages` file, by part. It only names what has changed: the digests decide. */
const packageListsSchema = z.record(text, z.record(text, text));

export type PackageLists = z.infer<typeof packageListsSchema>;
/** The versions of each installed package, by its name. */
export type PackageVersions = PackageLists[string];

/** What the name of a run's marker file says, so that a listing is enough to choose a run. */
export interface EnvironmentMark {
  machine: string;
  digest: string;
}

const MARKER_NAME = /^([^.]+)\.env-([0-9a-f]{16})-([0-9a-f]{16})$/;

export function shortDigest(digest: string): string {
  return digest.slice(0, 16);
}

function markerKind({ machine, digest }: Environment): RunFileKind {
  return `env-${machine[0]}-${shortDigest(digest)}`;
}

/** Writes a run's marker and its lists of packages, in place of those from its start. */
export function storeEnvironment(
  layout: Layout,
  {
    task,
    runId,
    environment: earlier,
  }: { task: string; runId: string; environment?: Environment | null | undefined },
  { environment, packages }: { environment: Environment; packages: PackageLists },
): void {
  const fileOf = (kind: RunFileKind): string => layout.runFile(task, runId, kind);
  if (earlier?.digest === environment.digest) return;
  try {
    if (earlier) rmSync(fileOf(markerKind(earlier)), { force: true });
    writeFileSync(fileOf(markerKind(environment)), "", { flag: "wx" });
    rmSync(fileOf("packages"), { force: true });
    if (Object.keys(packages).length === 0) return;
    writeFileSync(fileOf("packages"), JSON.stringify(packages), { flag: "wx" });
  } catch {
    // The verdict rests on the record. Without these, it only says less and brings no pass back.
  }
}

export function readPackageLists(
  layout: Layout,
  { task, runId }: { task: string; runId: string },
): PackageLists | undefined {
  return packageListsSchema.safeParse(readJsonIfIntact(layout.runFile(task, runId, "packages")))
    .data;
}

/** By run id. */
export function marksAmong(fileNames: readonly string[]): Map<string, EnvironmentMark> {
  const marks = new Map<string, EnvironmentMark>();
  for (const fileName of fileNames) {
    const [, runId, machine, digest] = MARKER_NAME.exec(fileName) ?? [];
    if (runId && machine && digest) marks.set(runId, { machine, digest });
  }
  return marks;
}
