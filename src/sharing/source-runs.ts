import { runsAmong } from "../store/history.ts";
import { nameWith, type RunName } from "../store/run-names.ts";
import { sha256 } from "../support/digest.ts";
import { fileNameFor } from "../support/file-names.ts";
import { shorten } from "../support/text.ts";
import type { ReadableFolder, Source } from "./source.ts";

/** The year 5138. Later runs are numbered after it, and must still fit into 15 digits. */
const HIGHEST_ORDER = 10 ** 14;
const LONGEST_NAME = 120;
const RUN_FILE = /^((\d{1,15})-[0-9a-f]{8})\.(log|manifest|.*\.json)$/s;
const UNKNOWN = { platform: "unknown-unknown", fingerprint: null, outcome: "unverified" };

/** A run that a source holds, as far as the names of its files tell. */
export interface SourceRun {
  source: Source;
  folder: ReadableFolder;
  /** How it is called there. */
  label: string;
  /** Its place in history. Where it has no usable one, after everything else. */
  name: RunName;
  /** What is known to be wrong before anything is read. */
  fault?: string;
}

/** `present` are the task's runs here. */
export function runsInSources(task: string, sources: Source[], present: RunName[]): SourceRun[] {
  const candidates = sources.flatMap((source) => {
    const folder = source.runs.get(fileNameFor(task));
    return folder ? namesOn(folder).map((found): SourceRun => ({ source, folder, ...found })) : [];
  });

  const endings = new Map(present.map(({ runId, outcome }) => [runId, outcome]));
  const isPlaced = ({ runId, order }: RunName): boolean =>
    order <= HIGHEST_ORDER || endings.has(runId);
  const placed = [...present, ...candidates.map(({ name }) => name).filter(isPlaced)];
  const last = placed.reduce((latest, { order }) => Math.max(latest, order + 1), Date.now());
  return candidates.map((run) => {
    const { name, fault = "its number is too high for other runs to follow" } = run;
    if (!isPlaced(name)) return { ...run, name: runName(last, tagOf(name), name), fault };
    if (endings.get(name.runId) === "passed" && name.outcome === "failed") {
      const renamed = runName(last, tagFor(name.fileName), name);
      return { ...run, name: renamed, fault: "the run of that name is a pass here" };
    }
    return run;
  });
}

/** The random part of a run's id, by which a placeholder is matched with a good copy of its run. */
export function tagOf({ runId }: RunName): string {
  return runId.slice(runId.indexOf("-") + 1);
}

/**
 * The name under which a damaged run is kept. It is `unverified`, so that it lifts no failure,
 * unless the run was named as a failure.
 */
export function placeholderName(
  name: RunName,
  { isNameTrusted }: { isNameTrusted: boolean },
): RunName {
  const fingerprint = isNameTrusted ? name.fingerprint : null;
  // No pass could ever lift a failure whose fingerprint is unknown, so that one is `unverified` too.
  const facts = name.outcome === "failed" && fingerprint !== null ? name : UNKNOWN;
  return runName(name.order, tagOf(name), { ...facts, fingerprint });
}

function namesOn({ sizes }: ReadableFolder): Omit<SourceRun, "source" | "folder">[] {
  const files = [...sizes.keys()];
  const runs = runsAmong(files.filter((file) => file.length <= LONGEST_NAME));
  const found = new Map<string, Omit<SourceRun, "source" | "folder">>(
    runs.map((name) => [name.runId, { label: name.runId, name }]),
  );
  for (const file of files) {
    const [, runId, order] = RUN_FILE.exec(file) ?? [];
    if (runId && !found.has(runId)) {
      const name = runName(Number(order), runId.slice(-8), UNKNOWN);
      found.set(runId, { label: runId, name, fault: "its record is missing or misnamed" });
    } else if (!runId && /^[^.].*\.json$/s.test(file)) {
      const name = runName(Number.MAX_SAFE_INTEGER, tagFor(file), UNKNOWN);
      found.set(file, { label: shorten(file, 80), name, fault: "its name is not a run's" });
    }
  }
  return [...found.values()];
}

function tagFor(fileName: string): string {
  return sha256(fileName).slice(0, 8);
}

function runName(
  order: number,
  tag: string,
  facts: Pick<RunName, "platform" | "fingerprint" | "outcome">,
): RunName {
  return nameWith({ ...facts, runId: `${order}-${tag}` });
}
