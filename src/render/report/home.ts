import { homedir } from "node:os";
import type { HandoffReport } from "../../report/types.ts";
import { withHomeAsTilde } from "../text.ts";

/** A report is made to be passed on, so the home folder reads `~`. Sealed records stay as they are. */
export function withoutHome(report: HandoffReport): HandoffReport {
  const home = homedir();
  if (home.length <= 1) return report;
  const literal = home.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  // Only as a whole path: /home/al is not in /home/alice or /mnt/home/al.
  const asPath = new RegExp(`(?<![\\w.~-])${literal}(?![\\w.-])`, "g");
  const hidden = (text: string): string => text.replace(asPath, "~");
  return {
    ...report,
    root: withHomeAsTilde(report.root),
    tasks: report.tasks.map((task) => ({
      ...task,
      reasons: task.reasons.map((reason) => ({ ...reason, message: hidden(reason.message) })),
      log: task.log && { ...task.log, text: hidden(task.log.text) },
    })),
  };
}
