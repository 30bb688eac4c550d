import { plainText } from "../../support/plain-text.ts";
import { JunitReader } from "./junit.ts";
import { LineSplitter } from "./lines.ts";
import { type ReportParser, readReport } from "./report-file.ts";
import type { Reading } from "./tally.ts";
import { TapReader } from "./tap.ts";
import type { ReportFile } from "./types.ts";

export interface ReportReading extends Reading {
  path: string;
  hash?: string | undefined;
}

export async function readReports(reports: ReportFile[], cwd: string): Promise<ReportReading[]> {
  const readings: ReportReading[] = [];
  for (const { format, path, location } of reports) {
    const parser = format === "junit" ? new JunitReader(cwd) : tapFileParser(cwd);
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
