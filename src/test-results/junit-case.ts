import { isScriptPath } from "./not-tests.ts";
import { pythonTestId } from "./python-ids.ts";
import type { Outcome } from "./tally.ts";
import { NESTING, type TestId } from "./test-list.ts";
import { type Attributes, restoreEscapes } from "./xml.ts";

const NOT_RUN = /^(?:notrun|disabled|skip(?:ped)?|ignored|pending|suppressed)$/i;

export interface Case {
  kind: "case";
  attributes: Attributes;
  failed?: Fault;
  errored?: Fault;
  skipped?: boolean;
  todo?: boolean;
  /** It holds an earlier try that failed, as Surefire writes it. */
  wasRetried?: boolean;
}

export interface Fault {
  kind: "fault";
  attributes: Attributes;
  outcome: "failed" | "errored";
  text: string;
}

export function outcomeOf(test: Case): Outcome {
  const { status = "", result = "" } = test.attributes;
  if (test.todo) return "skipped";
  if (test.failed) return "failed";
  if (test.errored || /^error(?:ed)?$/i.test(status)) return "errored";
  if (/^fail(?:ed|ure)?$/i.test(status)) return "failed";
  return test.skipped || NOT_RUN.test(status) || NOT_RUN.test(result) ? "skipped" : "passed";
}

/** How a failing case or suite is shown. */
export function labelOf({ name = "", classname = "" }: Attributes): string {
  const label = classAddsNothing(name, classname) ? name : classname + NESTING + name;
  return restoreEscapes(label) || "(unnamed)";
}

/** `suites` are those around the case, outermost first, without `<testsuites>`. */
export function idOf(test: Attributes, suites: Attributes[], isPytest: boolean): TestId {
  const { classname = "" } = test;
  const name = restoreEscapes(test.name ?? "");
  // pytest reports a file that it cannot collect as a case without a class.
  if (isPytest) return classname ? pythonTestId(classname, name) : pythonTestId(name, "");
  if (classname === "test") {
    const titles = [...suites.map((suite) => suite.name ?? ""), name];
    return { name: titles.join(NESTING), file: test.file ?? "" };
  }
  if (isScriptPath(classname)) return { name, file: classname };
  const file = test.file ?? suites.at(-1)?.file;
  if (file) return { name: labelOf(test), file };
  // Surefire names a class that failed to start after itself.
  const isClassFailure = name === classname && /^(?:[a-z]\w*\.)+[A-Z][\w$]*$/.test(name);
  return { name, file: classAddsNothing(name, classname) && !isClassFailure ? "" : classname };
}

export function messageOf(fault: Fault | undefined): string {
  if (!fault) return "";
  const { attributes, text } = fault;
  return restoreEscapes(attributes.message?.trim() || text.trim() || (attributes.type ?? ""));
}

/** node:test gives every case the class "test"; Jest and CTest repeat the name. */
function classAddsNothing(name: string, classname: string): boolean {
  return classname === "test" || name.includes(classname);
}
