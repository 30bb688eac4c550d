import { join } from "node:path";
import { maskText } from "../capture/mask.ts";
import { readLogEnd } from "../history/log.ts";
import type { TaskStatus } from "../status/status-report.ts";
import { listRuns } from "../store/history.ts";
import type { Layout } from "../store/layout.ts";
import type { RunRecord } from "../store/record.ts";
import { plainText } from "../support/plain-text.ts";
import type { LogEnd } from "./types.ts";

const PASS_LIMITS = { lines: 20, mostBytes: 4 * 1024 };
const FAILURE_LIMITS = { lines: 200, mostBytes: 32 * 1024 };

/** The verdict has just checked the log's hash, so its reasons tell whether the log is whole. */
export function logEndOf(
  layout: Layout,
  { name, reasons, latest }: TaskStatus,
  run: RunRecord,
  secrets: readonly string[],
): LogEnd {
  // A run without a hash cannot tell its own log from that of a later run.
  const isLatest =
    latest && (run.logHash !== null || listRuns(layout, name).at(-1)?.runId === run.runId);
  const path = isLatest ? layout.latestLogPath(name) : layout.runFilePath(name, run.runId, "log");
  const withheld = (condition: "altered" | "missing"): LogEnd => ({
    path,
    condition,
    text: "",
    truncated: false,
  });
  if (reasons.some(({ code }) => code === "log-altered")) return withheld("altered");

  const location = join(layout.root, path);
  // Records may come from someone else, and a link must not put any other file into a report.
  if (!layout.contains(location)) return withheld("altered");
  try {
    const limits = run.status === "passed" ? PASS_LIMITS : FAILURE_LIMITS;
    const { text, isWhole } = readLogEnd({ location }, limits);
    return {
      path,
      condition: run.logHash === null ? "unfinished" : "intact",
      // Masked again: colour codes may have split a secret, or the log may come from another machine.
      text: maskText(withoutRedraws(plainText(text)), secrets),
      truncated: !isWhole,
    };
  } catch {
    return withheld("missing");
  }
}

/** A progress bar redraws its line after a carriage return, and only its last state matters. */
function withoutRedraws(text: string): string {
  const lines = text.split("\n").map((line) => line.split("\r").findLast(Boolean) ?? "");
  return lines.join("\n");
}
