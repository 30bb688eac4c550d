import { sep } from "node:path";
import { type Expect, REPORT_KEYS, reportPatternsOf, type Task } from "../../registry/types.ts";
import { pathInside } from "../../support/paths.ts";
import { plainText } from "../../support/plain-text.ts";
import { isFailureOutsideTests } from "../../test-results/not-tests.ts";
import { combine, type Failure, type Tally } from "../../test-results/tally.ts";
import type {
  ExpectationChecker,
  ReportFile,
  TestFailure,
  Unmet,
} from "../../test-results/types.ts";
import { judgeCounts } from "./judge.ts";
import { type OutputResults, OutputWatcher } from "./output.ts";
import type { ReportReading } from "./reports.ts";
import { type Folders, testListFile } from "./test-list-file.ts";

export type * from "../../test-results/types.ts";

const LONGEST_MESSAGE = 300;
const LONGEST_RERUN = 1000;
const MOST_FAILURES = 5;

type CheckedCommand = Pick<Folders, "cwd"> &
  Partial<Folders> &
  Partial<Pick<Task, "argv" | "setEnv">>;

/** Watches one run of a check. */
export function createChecker(expect: Expect, command: CheckedCommand): ExpectationChecker {
  const { cwd, root = cwd, projectRoot = root } = command;
  const watcher = new OutputWatcher(expect, cwd);
  return {
    write: (chunk) => watcher.write(chunk),

    async judge(reports, mask) {
      const output = watcher.end();
      const readings = await read(reports, cwd);
      if (output.tests) readings.push({ path: "(output)", ...output.tests });

      const reportProblems = missingSources(expect, reports, output);
      for (const { path, problem } of readings) {
        if (!problem) continue;
        reportProblems.push({
          code: "report-invalid",
          path: mask(path),
          cause: oneLine(problem, mask),
        });
      }
      const { tally } = combine(readings);
      return {
        tests: tally?.counts ?? null,
        testList: tally && testListFile(tally, { root, cwd, projectRoot }, mask),
        hasFailingTest: tally !== undefined && hasFailingTest(tally),
        failures: await described(tally?.failures ?? [], command, mask),
        reports: readings.flatMap(({ path, hash }) => (hash ? [{ path: mask(path), hash }] : [])),
        unmet: [
          ...outputMismatch(output.missing.map(mask), output.forbidden.map(mask)),
          ...(tally
            ? judgeCounts(expect, tally, reportProblems.length === 0, (name) => oneLine(name, mask))
            : []),
          ...reportProblems,
        ],
      };
    },
  };
}

async function read(reports: ReportFile[], cwd: string): Promise<ReportReading[]> {
  if (reports.length === 0) return [];
  // Most runs have no report, and need not load an XML parser.
  const { readReports } = await import("./reports.ts");
  return readReports(reports, cwd);
}

/** Rather than a package that does not compile, or a file that does not load. */
function hasFailingTest({ failures, counts }: Tally): boolean {
  return failures.some(({ test, message }) =>
    test ? !isFailureOutsideTests(test) : counts.failed > 0 && message !== "",
  );
}

async function described(
  failures: Failure[],
  { cwd, root = cwd, argv = [], setEnv }: CheckedCommand,
  mask: (text: string) => string,
): Promise<TestFailure[]> {
  if (failures.length === 0) return [];
  const { rerunCommand } = await import("../../ecosystems/reruns.ts");
  const task = { argv, setEnv, cwd: pathInside(root, cwd) || ".", location: cwd };
  return failures.slice(0, MOST_FAILURES).map((failure) => {
    const isTest = failure.test && !isFailureOutsideTests(failure.test);
    // A run in a temporary copy must not name its files there.
    const rerun = isTest ? rerunCommand(failure, task)?.replaceAll(cwd + sep, "") : undefined;
    // A command with a masked word or a control character in it could not be copied and run.
    const isUsable =
      rerun && rerun.length <= LONGEST_RERUN && !/\p{Cc}/u.test(rerun) && mask(rerun) === rerun;
    return {
      name: oneLine(failure.name, mask),
      message: oneLine(failure.message, mask),
      ...(isUsable && { rerun }),
    };
  });
}

function outputMismatch(missing: string[], forbidden: string[]): Unmet[] {
  const matches = missing.length === 0 && forbidden.length === 0;
  return matches ? [] : [{ code: "output-mismatch", missing, forbidden }];
}

function missingSources(expect: Expect, reports: ReportFile[], { tests }: OutputResults): Unmet[] {
  const unmet: Unmet[] = [];
  for (const source of REPORT_KEYS) {
    const isNamed = reportPatternsOf(expect, source).length > 0;
    if (isNamed && !reports.some(({ format }) => format === source)) {
      unmet.push({ code: "report-missing", source });
    }
  }
  if (tests && !tests.tally && !tests.problem) {
    unmet.push({ code: "report-missing", source: tests.source });
  }
  return unmet;
}

/** One short line with no stack trace. Masking comes first, while every secret is still whole. */
function oneLine(text: string, mask: (text: string) => string): string {
  const [message = ""] = mask(plainText(mask(text))).split(/\n[ \t]+at /, 1);
  const characters = [...message.replace(/[\s\p{Cc}]+/gu, " ").trim()];
  if (characters.length <= LONGEST_MESSAGE) return characters.join("");
  return `${characters.slice(0, LONGEST_MESSAGE - 1).join("")}…`;
}
