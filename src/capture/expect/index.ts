import type { Expect } from "../../registry/types.ts";
import { plainText } from "../../support/plain-text.ts";
import { combine } from "../../test-results/tally.ts";
import type { ExpectationChecker, ReportFile, Unmet } from "../../test-results/types.ts";
import { judgeCounts } from "./judge.ts";
import { type OutputResults, OutputWatcher } from "./output.ts";
import type { ReportReading } from "./reports.ts";

export type * from "../../test-results/types.ts";

const LONGEST_MESSAGE = 300;

/** Watches one run of a check. `cwd` is the child's absolute working folder. */
export function createChecker(expect: Expect, { cwd }: { cwd: string }): ExpectationChecker {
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
        failures: (tally?.failures ?? []).map(({ name, message }) => ({
          name: oneLine(name, mask),
          message: oneLine(message, mask),
        })),
        reports: readings.flatMap(({ path, hash }) => (hash ? [{ path: mask(path), hash }] : [])),
        unmet: [
          ...outputMismatch(output.missing.map(mask), output.forbidden.map(mask)),
          ...(tally ? judgeCounts(expect, tally, reportProblems.length === 0) : []),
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

function outputMismatch(missing: string[], forbidden: string[]): Unmet[] {
  const matches = missing.length === 0 && forbidden.length === 0;
  return matches ? [] : [{ code: "output-mismatch", missing, forbidden }];
}

function missingSources(expect: Expect, reports: ReportFile[], { tests }: OutputResults): Unmet[] {
  const unmet: Unmet[] = [];
  for (const source of ["junit", "tap"] as const) {
    const paths = expect[source];
    const isNamed = Array.isArray(paths) && paths.length > 0;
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
