import { describeTest } from "../../gate/test-names/changes.ts";
import type { HandoffReport, HandoffTask } from "../../report/types.ts";
import { commandLine } from "../../support/text.ts";
import type { Finding } from "../../verdict/findings.ts";
import { CLAIM_LABEL } from "../note.ts";
import { findingName } from "../status.ts";
import { printable } from "../text.ts";
import { verdictText } from "../verdict.ts";
import { excerpt } from "./excerpt.ts";
import { lines, type Markup, markup as xml } from "./markup.ts";
import { type TestGroup, testGroups } from "./test-changes.ts";
import { changesOf, EFFECTS, logCaveatOf, runSummaryOf, uncomparedOf, whyOpen } from "./wording.ts";

/** Common XML parsers refuse a text of more than 10 MB. */
const BYTES_A_PART = 2 ** 20;
const MOST_PATHS = 100;

interface TestCase {
  name: string;
  classname: string;
  seconds: number;
  /** Absent for a pass. */
  fault?: { element: "failure" | "error" | "skipped"; type: string; message: string };
  details: string[];
  log?: string | undefined;
}

/** A case for each task and finding. If the verdict is not `ok`, one of them is red. */
export function renderJunit(report: HandoffReport): string {
  const cases = [...report.tasks.map(caseOfTask), ...report.findings.map(caseOfFinding)];
  const amountOf = (element: string): number =>
    cases.filter(({ fault }) => fault?.element === element).length;
  if (!report.ok && amountOf("failure") + amountOf("error") === 0) cases.push(caseOfGate(report));

  const seconds = cases.reduce((sum, test) => sum + test.seconds, 0).toFixed(3);
  const totals = xml`tests="${cases.length}" failures="${amountOf("failure")}" errors="${amountOf("error")}" skipped="${amountOf("skipped")}" time="${seconds}"`;
  return xml`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="checkpoint" ${totals}>
  <testsuite name="checkpoint" ${totals} timestamp="${report.generatedAt.slice(0, 19)}">
    <properties>${propertiesOf(report)}
    </properties>${cases.map(elementOf)}${suiteOutputOf(report)}
  </testsuite>
</testsuites>
`.source;
}

function caseOfTask(task: HandoffTask): TestCase {
  const { name, status, demanded, reasons, run, log } = task;
  const test: TestCase = {
    name,
    classname: "checkpoint.checks",
    seconds: task.outdated ? 0 : (run?.durationMs ?? 0) / 1000,
    details: detailsOf(task),
  };
  if (status === "passed") return test;

  // A failure is always red. Only what nobody demands, and that has no result, is merely skipped.
  const withoutResult = demanded ? "error" : "skipped";
  const element = status === "failed" ? "failure" : withoutResult;
  return {
    ...test,
    fault: { element, type: reasons[0]?.code ?? status, message: `${status}: ${whyOpen(task)}` },
    log: log ? [logCaveatOf(log), log.text].filter(Boolean).join("\n") : undefined,
  };
}

function detailsOf(task: HandoffTask): string[] {
  const { reasons, run } = task;
  return [
    `$ ${commandLine(task.argv)}`,
    runSummaryOf(task),
    ...(run ? [`started ${run.startedAt}, finished ${run.checkedAt ?? "never"}`] : []),
    ...(run?.logHash ? [`log SHA-256 ${run.logHash}`] : []),
    ...(run?.failures ?? []).flatMap(({ name, message, rerun }) => [
      `${name}: ${message}`,
      ...(rerun ? [`  Rerun: ${rerun}`] : []),
    ]),
    ...(run?.errorLines ?? []),
    ...reasons.flatMap((reason) =>
      [...changesOf(reason).slice(0, MOST_PATHS), reason.hint ?? []].flat(),
    ),
    ...(task.next ? [`Next: ${task.next}`] : []),
  ];
}

function caseOfFinding(finding: Finding): TestCase {
  const { code, message, paths, effect } = finding;
  const element = effect === "blocks" ? "failure" : "skipped";
  return {
    name: findingName(finding),
    classname: "checkpoint.findings",
    seconds: 0,
    fault: { element, type: code, message: `${EFFECTS[effect]}: ${message}` },
    details: [message, ...paths.slice(0, MOST_PATHS)],
  };
}

function caseOfGate(report: HandoffReport): TestCase {
  return {
    name: "verdict",
    classname: "checkpoint",
    seconds: 0,
    fault: { element: "error", type: "not-verified", message: verdictText(report) },
    details: [],
  };
}

function elementOf({ name, classname, seconds, fault, details, log }: TestCase): Markup {
  const body = lines(details.map(printable).join("\n"));
  // A pass has no element of its own to hold its details.
  const output = fault ? log && lines(log) : body;
  const outputElement = output && xml`\n      <system-out>${output}</system-out>`;
  const faultElement =
    fault &&
    xml`\n      <${fault.element} type="${fault.type}" message="${fault.message}">${body}</${fault.element}>`;
  return xml`
    <testcase name="${name}" classname="${classname}" time="${seconds.toFixed(3)}">${faultElement}${outputElement}
    </testcase>`;
}

function propertiesOf(report: HandoffReport): Markup[] {
  const properties = {
    verdict: verdictText(report),
    root: report.root,
    branch: report.branch,
    commit: report.commit,
    profile: report.profile,
    base: report.base?.ref,
    mergeBase: report.base?.mergeBase,
  };
  return Object.entries(properties).flatMap(([name, value]) =>
    value ? [xml`\n      <property name="${name}" value="${value}"/>`] : [],
  );
}

/** JUnit has no place of its own for these. */
function suiteOutputOf(report: HandoffReport): Markup | false {
  const { note, uncommitted, base, diff } = report;
  const changed = (base?.changedFiles ?? []).map(
    ({ path, change, coveredBy }) => `${change} ${path} [${coveredBy.join(", ")}]`,
  );
  const parts = {
    [`Note (${CLAIM_LABEL})`]: note?.text,
    "Uncommitted inputs": uncommitted?.map(printable).join("\n"),
    "Changed files, and the checks that cover them": changed.map(printable).join("\n"),
    ...Object.fromEntries(testGroups(report).map(testsPart)),
    "Not compared": uncomparedOf(report),
    Diff: diff,
  };
  const text = Object.entries(parts)
    .flatMap(([title, body]) =>
      body ? [`${title}:\n${excerpt(body, "first", BYTES_A_PART)}`] : [],
    )
    .join("\n\n");
  return text !== "" && xml`\n    <system-out>${lines(text)}</system-out>`;
}

function testsPart({ task, title, count, tests, more }: TestGroup): [string, string] {
  const names = tests.map((test) => printable(describeTest(test)));
  const rest = more > 0 ? [`and ${more} more`] : [];
  return [`${title}: ${count} in ${task}`, [...names, ...rest].join("\n")];
}
