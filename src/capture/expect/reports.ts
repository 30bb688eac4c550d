import { plainText } from "../../support/plain-text.ts";
import { JunitReader } from "../../test-results/junit.ts";
import { LineSplitter } from "../../test-results/lines.ts";
import { type ReportParser, readReport } from "../../test-results/report-file.ts";
import type { Reading } from "../../test-results/tally.ts";
import { TapReader } from "../../test-results/tap.ts";
import { TrxReader } from "../../test-results/trx.ts";
import type { ReportFile } from "../../test-results/types.ts";

const PARSERS: Record<ReportFile["format"], (cwd: string) => ReportParser> = {
  junit: (cwd) => new JunitReader(cwd),
  tap: tapFileParser,
  trx: () => new TrxReader(),
};

export interface ReportReading extends Reading {
  path: string;
  hash?: string | undefined;
}

export async function readReports(reports: ReportFile[], cwd: string): Promise<ReportReading[]> {
  const readings: ReportReading[] = [];
  for (const { format, path, location } of reports) {
    const parser = PARSERS[format](cwd);
    readings.push({ path, ...(await readReport(location, parser)) });
  }
  return readings;
}

function tapFileParser(cwd: string): ReportParser {
  const tap = new TapReader(cwd);
  const lines = new LineSplitter((line, number) => tap.line(plainText(line), number));
  return {
    write: (text) => lines.write(text),
    end() {
      lines.end();
      const reading = tap.end();
      return reading.tally ? reading : { problem: "it is not TAP: no line is a plan or a result" };
    },
  };
}
