import type { ReportKey } from "../registry/types.ts";
import type { DiskPath, RootPath } from "../support/paths.ts";

/** `total` is always the sum of the other four. */
export interface TestCounts {
  total: number;
  passed: number;
  failed: number;
  errored: number;
  skipped: number;
}

export interface TestFailure {
  name: string;
  /** Empty when the report or the output gives none. */
  message: string;
  /** A line of shell that runs this test alone, from the root. */
  rerun?: string;
}

export interface ReportFile {
  format: ReportKey;
  /** Relative to the project root, for messages. */
  path: RootPath;
  /** Absolute. */
  location: DiskPath;
}

export type Unmet =
  | { code: "output-mismatch"; missing: string[]; forbidden: string[] }
  /** `failed` includes the tests that errored. */
  | { code: "tests-failed"; failed: number; total: number }
  /** Tests passed only on a retry, and `expect.retries` is not set. `names` are the first few. */
  | { code: "tests-retried"; names: string[]; retried: number }
  | { code: "too-few-tests"; executed: number; minTests: number; mayHideSubtests?: true }
  | { code: "too-many-skipped"; skipped: number; maxSkipped: number }
  | { code: "report-missing"; source: ReportKey | "summary" }
  /** `path` is `(output)` for TAP that was read from the check's output. */
  | { code: "report-invalid"; path: RootPath; cause: string };

export interface Judgement {
  /** Null when no tests were asked for, or none could be read. */
  tests: TestCounts | null;
  /** The first five at most, masked and shortened. */
  failures: TestFailure[];
  /** The SHA-256 of each report that was read to its end. */
  reports: { path: RootPath; hash: string }[];
  unmet: Unmet[];
  hasFailingTest?: boolean;
  /** Absent when `tests` is null. */
  testList?: TestListFile | undefined;
}

export interface TestListFile {
  /** The file to keep beside the log. Null if no test is named. */
  bytes: Buffer | null;
  /** The tests that were counted, but that the runner did not name. */
  unnamed: { passed: number; skipped: number };
}

export interface ExpectationChecker {
  /** Takes the child's raw output. Keeps no reference to `chunk`. */
  write(chunk: Buffer): void;
  /** Call once, after the last `write`, with the reports that this run wrote. */
  judge(reports: ReportFile[], mask: (text: string) => string): Promise<Judgement>;
}
