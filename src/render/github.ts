import { posix } from "node:path";
import type { StatusReport } from "../status/status-report.ts";
import { count, listOf, shorten } from "../support/text.ts";
import type { Finding } from "../verdict/findings.ts";
import { byEffect, bySeverity, EFFECTS, whyOpen } from "./report/wording.ts";
import { type Row, refusalText } from "./task-details.ts";
import { printable } from "./text.ts";
import type { VerdictWords } from "./verdict.ts";

// The workflow commands of GitHub Actions.

/** GitHub keeps no more of one level in a step, and no more of a message. */
const MOST_OF_A_LEVEL = 10;
const LONGEST_MESSAGE = 4000;
const LEVELS = ["error", "warning", "notice"] as const;
const LEVEL_OF_EFFECT = { blocks: "error", warns: "warning", waived: "notice" } as const;

// The runner trims a line before it looks for `::`, and takes the older `##[` anywhere.
const COMMAND_AT_START = /^([\t\v\f\x85\ufeff\p{Zs}]*):(?=:)/gmu;
const OLDER_COMMAND = /#(?=\[)(?<=##)/g;

interface Annotation {
  level: (typeof LEVELS)[number];
  title: string;
  lines: string[];
  /** From the top of the repository. */
  file?: string | undefined;
}

/** Text that the runner cannot take for a command. JSON comes through with its value unchanged. */
export function defused(text: string): string {
  return text.replace(COMMAND_AT_START, "$1\\u003a").replace(OLDER_COMMAND, "\\u0023");
}

/**
 * One command for each task that did not pass and each finding. `rootPath` is the project's place
 * in its repository.
 */
export function annotationLines(
  report: Omit<StatusReport, "tasks"> & { tasks: Row[] },
  verdict: VerdictWords,
  rootPath: string,
): string[] {
  const open = report.tasks.filter(({ status, refusal }) => status !== "passed" || refusal);
  const all = [
    ...byEffect(report.findings).map((finding) => ofFinding(finding, rootPath)),
    ...bySeverity(open).map(ofTask),
  ];
  if (!report.ok && !all.some(({ level }) => level === "error")) {
    all.push({ level: "error", title: verdict.word, lines: [verdict.summary] });
  }
  return LEVELS.flatMap((level) => withinLimit(all.filter((one) => one.level === level))).map(
    commandFor,
  );
}

function ofTask(task: Row): Annotation {
  const { name, status, refusal, reasons, run, next } = task;
  const failures = status === "failed" ? (run?.failures ?? []) : [];
  return {
    level: "error",
    title: `${name} ${refusal ? "did not start" : status}`,
    lines: [
      `${name}: ${refusal ? refusalText(refusal) : whyOpen(task)}`,
      ...failures.map((test) =>
        [test.name, test.message.split("\n")[0]].filter(Boolean).join(": "),
      ),
      ...(status === "failed" ? (run?.errorLines ?? []) : []),
      ...failures.slice(0, 1).flatMap(({ rerun }) => (rerun ? [`Rerun: ${rerun}`] : [])),
      ...reasons.flatMap(({ hint }) => hint ?? []),
      ...(next === null ? [] : [`Next: ${next}`]),
    ],
  };
}

function ofFinding({ code, task, message, paths, effect }: Finding, rootPath: string): Annotation {
  const [path] = paths;
  return {
    level: LEVEL_OF_EFFECT[effect],
    title: `${code}${task === null ? "" : ` in ${task}`} (${EFFECTS[effect]})`,
    lines: [task === null ? message : `${task}: ${message}`],
    file: path && posix.join(rootPath, path),
  };
}

/** The last one that GitHub would keep names those that it would drop. */
function withinLimit(annotations: Annotation[]): Annotation[] {
  const [first, ...others] = annotations.slice(MOST_OF_A_LEVEL - 1);
  if (!first || others.length === 0) return annotations;
  const titles = [first, ...others].map(({ title }) => title);
  return [
    ...annotations.slice(0, MOST_OF_A_LEVEL - 1),
    {
      level: first.level,
      title: count(titles.length, `more ${first.level}`),
      lines: [listOf(titles, 40)],
    },
  ];
}

function commandFor({ level, title, lines, file }: Annotation): string {
  const properties = Object.entries({ title: `checkpoint: ${title}`, file }).flatMap(
    ([name, value]) => (value ? [`${name}=${asProperty(printable(value))}`] : []),
  );
  const message = shorten(lines.map(printable).join("\n"), LONGEST_MESSAGE);
  return `::${level} ${properties.join(",")}::${asMessage(message)}`;
}

/** `##[` is escaped too: the runner would obey it if a wrapper put a prefix before our `::`. */
function asMessage(text: string): string {
  return text.replace(OLDER_COMMAND, "\\u0023").replace(/[%\r\n]/g, encodeURIComponent);
}

function asProperty(text: string): string {
  return asMessage(text).replace(/[:,]/g, encodeURIComponent);
}
