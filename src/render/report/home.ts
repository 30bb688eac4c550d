import { homedir } from "node:os";
import type { HandoffReport } from "../../report/types.ts";
import type { Reason, RunRecord } from "../../store/record.ts";
import { withHomeAsTilde } from "../text.ts";

type Hide = (text: string) => string;

/** A report is made to be passed on, so the home folder reads `~`, except in commands. */
export function withoutHome(report: HandoffReport, { keepsRecords = false } = {}): HandoffReport {
  const home = homedir();
  if (home.length <= 1) return report;
  const literal = home.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  // Only as a whole path: /home/al is not in /home/alice or /mnt/home/al.
  const asPath = new RegExp(`(?<![\\w.~-])${literal}(?![\\w.-])`, "g");
  const hide: Hide = (text) => text.replace(asPath, "~");
  return {
    ...report,
    root: withHomeAsTilde(report.root),
    tasks: report.tasks.map((task) => ({
      ...task,
      reasons: task.reasons.map((reason) => inReason(reason, hide)),
      log: task.log && { ...task.log, text: hide(task.log.text) },
      run: task.run && !keepsRecords ? inFailures(task.run, hide) : task.run,
    })),
  };
}

function inReason(reason: Reason, hide: Hide): Reason {
  const { message, hint } = reason;
  return { ...reason, message: hide(message), ...(hint && { hint: hide(hint) }) };
}

function inFailures(run: RunRecord, hide: Hide): RunRecord {
  const failures = run.failures.map((failure) => ({
    ...failure,
    name: hide(failure.name),
    message: hide(failure.message),
  }));
  return { ...run, failures, errorLines: run.errorLines?.map(hide) };
}
