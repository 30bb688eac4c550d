import type { Task } from "../registry/types.ts";
import { type RunRecord, sealed } from "../store/record.ts";

/** A run of which nothing is known yet but that it has begun. */
export function startingRecord(
  task: Task,
  { runId, argv, log, owner }: Pick<RunRecord, "runId" | "argv" | "log" | "owner">,
): RunRecord {
  return sealed({
    runId,
    task: task.name,
    argv,
    cwd: task.cwd,
    status: "running",
    result: null,
    exitCode: null,
    signal: null,
    reasons: [],
    startedAt: new Date().toISOString(),
    checkedAt: null,
    durationMs: null,
    files: task.files,
    beforeHashes: {},
    hashes: {},
    fingerprint: null,
    basis: null,
    manifestHash: null,
    log,
    logHash: null,
    logBytes: null,
    logOmittedBytes: 0,
    tests: null,
    failures: [],
    reports: [],
    git: { commit: null, branch: null },
    platform: `${process.platform}-${process.arch}`,
    owner,
    seal: "",
  });
}
