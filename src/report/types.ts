import type { VerifyReport } from "../gate/verify.ts";
import type { TaskStatus } from "../status/status-report.ts";
import type { Status } from "../store/record.ts";
import type { ReportedTests } from "./test-changes.ts";

/** What `report` answers, and its JSON. `ok` is the verdict. */
export interface HandoffReport extends VerifyReport {
  generatedAt: string;
  /** The release of checkpoint that wrote it. */
  generatorVersion: string;
  /** Null outside git, and before the first commit. */
  commit: string | null;
  tasks: HandoffTask[];
  /** Checked inputs that the commit does not hold as they were checked. Null outside git. */
  uncommitted: string[] | null;
  /** Against `base`. Null unless it was asked for. */
  diff: string | null;
  /** Whether `diff` only names some of its files, for length. */
  diffTruncated: boolean;
}

export interface HandoffTask extends TaskStatus {
  /** What `run` executed or, without a run, what is registered. */
  argv: string[];
  manual: boolean;
  /** Whether `run` was made on other inputs, or another definition, than the current ones. */
  outdated: boolean;
  /** Null without a run. */
  log: LogEnd | null;
  /** Null where its tests were not compared with anything, and none is flaky. */
  testChanges: ReportedTests | null;
  /** The body of `guide`. */
  guideText: string | null;
  /** The latest runs, oldest first. */
  history: PastRun[];
}

export interface LogEnd {
  /** Relative to the root. */
  path: string;
  /** `unfinished` if the run recorded no hash. */
  condition: "intact" | "unfinished" | "altered" | "missing";
  /** Without colour codes. Empty if the log is altered or missing. */
  text: string;
  /** Whether `text` leaves out the beginning. */
  truncated: boolean;
}

export interface PastRun {
  runId: string;
  startedAt: string;
  /** The run's own verdict when it ended. */
  status: Status;
  durationMs: number | null;
  imported: boolean;
}
