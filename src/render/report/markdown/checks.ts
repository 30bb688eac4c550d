import type { HandoffReport, HandoffTask } from "../../../report/types.ts";
import type { RunRecord, Status } from "../../../store/record.ts";
import { commandLine, count, shorten } from "../../../support/text.ts";
import { ranOnText } from "../../environment.ts";
import { CLAIM_LABEL } from "../../note.ts";
import { wrapped } from "../../text.ts";
import { excerpt } from "../excerpt.ts";
import { markup } from "../markup.ts";
import {
  bySeverity,
  changesOf,
  formatTime,
  logCaveatOf,
  logMayExplain,
  nextCommands,
  openTasks,
  runSummaryOf,
  whyOpen,
} from "../wording.ts";
import type { Section } from "./budget.ts";
import { code, codeBlock, folded, prose, tableHead, tableRow } from "./syntax.ts";

const MARKS: Record<Status, string> = {
  passed: "✅",
  pending: "🟡",
  failed: "❌",
  unverified: "❓",
  running: "⏳",
};
const MOST_CHANGES = 12;
const LOG_BYTES = 3000;
const GUIDE_BYTES = 3000;
const NOTE_COLUMNS = 96;

export function checks({ tasks }: HandoffReport): Section {
  const rowOf = (task: HandoffTask): string =>
    tableRow([
      nameOf(task),
      `${MARKS[task.status]} ${task.status}`,
      task.argv.length > 0 ? code(commandLine(task.argv)) : "",
      prose(runSummaryOf(task)),
    ]);
  return {
    items: bySeverity(tasks).map(rowOf),
    noun: "check",
    render: (rows) => [tableHead(["Check", "Verdict", "Command", "Run"]), ...rows].join("\n"),
  };
}

export function notVerified({ tasks }: HandoffReport): Section {
  const itemOf = (task: HandoffTask): string => {
    const failures = task.outdated ? [] : (task.run?.failures ?? []);
    const details = [
      ...failures.map(failureLine),
      ...(task.outdated ? [] : (task.run?.errorLines ?? [])).map(code),
      ...changesLine(task.reasons.flatMap(changesOf)),
      ...task.reasons.flatMap(({ hint }) => (hint ? [prose(hint)] : [])),
    ];
    const headline = `- ${nameOf(task)} **${task.status}**: ${prose(whyOpen(task))}`;
    return [headline, ...details.map((detail) => `  - ${detail}`)].join("\n");
  };
  return {
    items: openTasks(tasks).map(itemOf),
    noun: "check",
    render: (items) => ["### Not verified\n", ...items].join("\n"),
  };
}

export function note(report: HandoffReport): Section {
  const { note, noteProblem } = report;
  const lines = note?.text.split("\n").flatMap((line) => wrapped(line, NOTE_COLUMNS));
  const written = note ? `, ${prose(formatTime(note.writtenAt).slice(0, 10))}` : "";
  const body = lines ? codeBlock(lines.join("\n")) : noteProblem && prose(noteProblem);
  return {
    items: body ? [body] : [],
    noun: "note",
    render: (items) => [`### Note (${CLAIM_LABEL}${written})`, ...items].join("\n\n"),
  };
}

export function next(report: HandoffReport): Section {
  return {
    items: nextCommands(report).map((command) => shorten(command, 2000)),
    noun: "command",
    render: (commands) => `### Next\n\n${codeBlock(commands.join("\n"), "sh")}`,
  };
}

export function logs({ tasks }: HandoffReport): Section {
  const failing = openTasks(tasks).flatMap(({ name, run, log, outdated }) =>
    log && run && logMayExplain(run) ? [{ name, log, outdated }] : [],
  );
  const items = failing.map(({ name, log, outdated }, index) => {
    const text = log.text.trim() !== "" && codeBlock(excerpt(log.text, "last", LOG_BYTES));
    const body = [logCaveatOf(log), text].filter(Boolean).join("\n\n") || "It printed nothing.";
    const summary = markup`<code>${name}</code>${outdated && " (outdated)"}`;
    return folded(summary.source, body, index === 0 && !outdated);
  });
  return {
    items,
    noun: "log",
    render: (kept) => ["### How the logs end", ...kept].join("\n\n"),
  };
}

export function guides({ tasks }: HandoffReport): Section {
  const items = openTasks(tasks).flatMap(({ name, guide, guideText }) => {
    if (!guideText) return [];
    const summary = markup`<code>${name}</code>, from <code>${guide}</code>`;
    return [folded(summary.source, codeBlock(excerpt(guideText, "first", GUIDE_BYTES), "md"))];
  });
  return { items, noun: "guide", render: (kept) => ["### Guides", ...kept].join("\n\n") };
}

export function timesAndHashes({ tasks }: HandoffReport): Section {
  const items = bySeverity(tasks).flatMap(({ name, run }) => {
    if (!run) return [];
    const times = [run.startedAt, run.checkedAt].map((time) =>
      time ? code(formatTime(time)) : "",
    );
    return [
      tableRow([
        code(name),
        ...times,
        run.logHash === null ? "" : code(run.logHash),
        prose(shorten(ranOnText(run) ?? run.platform, 300)),
      ]),
    ];
  });
  const head = tableHead(["Check", "Started", "Finished", "Log SHA-256", "Ran on"]);
  return {
    items,
    noun: "run",
    render: (rows) => folded("Times and log hashes", [head, ...rows].join("\n")),
  };
}

function failureLine({ name, message, rerun }: RunRecord["failures"][number]): string {
  const parts = [name, message.split("\n")[0]].flatMap((text) => (text ? [code(text)] : []));
  return parts.join(": ") + (rerun ? `\n    - Rerun it with ${code(rerun)}` : "");
}

function nameOf({ name, demanded }: HandoffTask): string {
  return demanded ? code(name) : `${code(name)} (optional)`;
}

function changesLine(changes: string[]): string[] {
  if (changes.length === 0) return [];
  const more = changes.length - MOST_CHANGES;
  const shown = changes.slice(0, MOST_CHANGES).map((change) => code(shorten(change, 120)));
  return [[...shown, ...(more > 0 ? [`and ${count(more, "more file")}`] : [])].join(", ")];
}
