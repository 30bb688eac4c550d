import type { FileChanges } from "../inputs/changes.ts";
import type { CurrentInputs } from "../inputs/scan.ts";
import type { Task } from "../registry/types.ts";
import type { Owner } from "../store/owner.ts";
import type { ReasonCode } from "../store/reason-codes.ts";
import type { Reason, RunRecord, Status } from "../store/record.ts";
import { differences, differingKeys } from "./differences.ts";
import { inputReasons, type StoredFile } from "./of-run.ts";
import { because } from "./reasons.ts";
import { type Verdict, verdictOf } from "./status.ts";

/** Clocks of different machines disagree by about this much without anything being wrong. */
const CLOCK_SKEW_MS = 5 * 60_000;

/** What the records hold for a task: the run that decides, or why there is none. */
export type DecidingRun =
  | { kind: "none" }
  | { kind: "altered"; file: string; cause: string; missingLog?: string }
  | { kind: "running"; run: RunRecord }
  /** `lockedBy` is its runner, if that still holds the lock and cannot be seen from here. */
  | { kind: "abandoned"; run: RunRecord; lockedBy: Owner | undefined }
  | { kind: "finished"; run: RunRecord; isLatest: boolean; log: StoredFile; manifest: StoredFile };

export interface TaskFacts {
  task: Task;
  current: CurrentInputs;
  deciding: DecidingRun;
  /** How the current files differ from the run's, if they do and its manifest can tell. */
  changes: FileChanges | undefined;
  prerequisites: { name: string; status: Status }[];
  /** Why the run's signature is not accepted, where one is demanded. */
  signatureProblem: string | undefined;
  /** Whether only a clean pass counts. */
  demandsClean: boolean;
  /** Whether any run in the working tree has passed on the current inputs. */
  hasPassedInPlace: boolean;
  /** How the environment is not the one that the run had on this machine. */
  environment?: Reason | undefined;
  now: number;
}

/** A task is `passed` when no reason stands against it. */
export function judgeTask(facts: TaskFacts): Verdict {
  const { task, deciding, current } = facts;
  if (deciding.kind === "running") return { status: "running", reasons: [] };

  const unpassed = facts.prerequisites.filter(({ status }) => status !== "passed");
  const ofInputs = inputReasons(current);
  const isRepeat = (reason: Reason): boolean => ofInputs.some(({ code }) => code === reason.code);
  return verdictOf([
    ...(task.enabled ? [] : [because.disabled()]),
    ...ofInputs,
    ...runReasons(facts).filter((reason) => !isRepeat(reason)),
    ...(unpassed.length > 0 ? [because.prerequisiteNotPassed(unpassed)] : []),
  ]);
}

function runReasons(facts: TaskFacts): Reason[] {
  const { deciding } = facts;
  switch (deciding.kind) {
    case "none":
      return [because.neverRun()];
    case "running":
      return [];
    case "altered":
      return [
        ...(deciding.missingLog === undefined ? [] : [because.logMissing(deciding.missingLog)]),
        because.recordAltered(deciding.file, deciding.cause),
      ];
    case "abandoned": {
      const { lockedBy, run } = deciding;
      return [
        lockedBy ? because.lockedElsewhere(lockedBy) : because.interrupted(),
        ...staleness(run, facts),
      ];
    }
    case "finished": {
      const { run, log, manifest } = deciding;
      return [
        ...ownReasons(run, facts),
        ...damage(run, log, manifest),
        ...withEnvironment(staleness(run, facts), facts.environment),
        ...(run.status === "passed" ? demandsOnPass(run, facts) : []),
      ];
    }
  }
}

function ownReasons(run: RunRecord, { task, current, hasPassedInPlace }: TaskFacts): Reason[] {
  // Once an entry is mended, the advice on it must not be repeated.
  if (run.fingerprint !== null && run.fingerprint !== current.fingerprint)
    return run.reasons.filter(({ code }) => code !== "input-missing");
  const [first, ...others] = run.reasons;
  const isCleanFailure =
    run.clean && run.status === "failed" && run.fingerprint === current.fingerprint;
  if (!first || !isCleanFailure || !hasPassedInPlace) return run.reasons;
  return [because.failsOnlyWhenClean(first, task.name), ...others];
}

function staleness(run: RunRecord, { current, changes }: TaskFacts): Reason[] {
  const isCurrent = run.fingerprint === null || run.fingerprint === current.fingerprint;
  return isCurrent ? [] : differences(run, current.basis, changes);
}

/** A declared variable and a program can change together, and make one reason. */
function withEnvironment(reasons: Reason[], found: Reason | undefined): Reason[] {
  const declared = reasons.find(({ code }) => code === found?.code);
  if (!found || !declared) return found ? [...reasons, found] : reasons;
  const message = `${declared.message}; ${found.message}`;
  const names = [...(declared.names ?? []), ...(found.names ?? [])];
  return reasons.map((reason) => (reason === declared ? { ...found, message, names } : reason));
}

function damage(run: RunRecord, log: StoredFile, manifest: StoredFile): Reason[] {
  const reasons: Reason[] = [];
  const isNews = (code: ReasonCode): boolean => run.reasons.every((known) => known.code !== code);
  if (log.condition === "missing" && isNews("log-missing"))
    reasons.push(because.logMissing(log.path));
  if (log.condition === "altered" && isNews("log-altered"))
    reasons.push(because.logAltered(log.path));
  if (manifest.condition !== "intact" && isNews("record-altered")) {
    reasons.push(because.recordAltered(manifest.path, `it is ${manifest.condition}`));
  }
  if (run.reasons.length === 0 && !showsPass(run)) {
    reasons.push(because.recordAltered(`run ${run.runId}`, "its facts do not add up to a pass"));
  }
  return reasons;
}

/** The stored status is only a claim; these are the facts behind it. */
function showsPass(run: RunRecord): boolean {
  return (
    run.status === "passed" &&
    run.result === "passed" &&
    run.exitCode === 0 &&
    run.fingerprint !== null &&
    run.logHash !== null &&
    run.manifestHash !== null &&
    differingKeys(run.beforeHashes, run.hashes).length === 0
  );
}

function demandsOnPass(run: RunRecord, facts: TaskFacts): Reason[] {
  const { task, signatureProblem, demandsClean, now } = facts;
  const reasons = signatureProblem === undefined ? [] : [because.unsigned(signatureProblem)];
  const isCurrent = run.fingerprint === facts.current.fingerprint;
  if (demandsClean && isCurrent && !run.clean) reasons.push(because.notClean());
  return [...reasons, ...ageReasons(run, task, now)];
}

export function ageReasons(run: RunRecord, task: Task, now: number): Reason[] {
  if (task.maxAgeMs === undefined) return [];
  const checkedAt = run.checkedAt ?? run.startedAt;
  const ageMs = now - Date.parse(checkedAt);
  if (ageMs < -CLOCK_SKEW_MS) return [because.datedAhead(checkedAt)];
  // Put this way round, a date that cannot be read counts as too old.
  return ageMs <= task.maxAgeMs ? [] : [because.expired(task.maxAgeMs)];
}
