import type { StatusReport } from "../../status/status-report.ts";
import type { RunEvent, RunOptions } from "../types.ts";

export interface WatchOptions
  extends Pick<
    RunOptions,
    "tasks" | "profile" | "all" | "clean" | "bail" | "jobs" | "timeoutMs" | "sign" | "killSignal"
  > {
  /** Ends the watch, and the checks that it is running. */
  signal: AbortSignal;
  /** The file that the watcher itself prints to, if it is one. */
  outputFile?: { dev: number; ino: number } | undefined;
  onEvent(event: RunEvent | WatchEvent): void | Promise<void>;
}

export type WatchEvent =
  | { kind: "view"; view: WatchView }
  /** The system could not watch a folder. */
  | { kind: "watch-error"; error: unknown };

/** How things stand. */
export interface WatchView {
  report: StatusReport;
  activity: Activity;
  /** The tasks that are due, but not run again before an edit, with what they seem to write. */
  looping: { task: string; paths: string[] }[];
}

export type Activity =
  | { kind: "working" }
  | { kind: "idle" }
  /** Another runner is at work on these tasks. */
  | { kind: "giving-way"; tasks: string[] }
  /** Nothing runs before the next edit. */
  | { kind: "paused"; by: "cancel" | "bail" }
  /** The project cannot be read, so `report` is out of date. */
  | { kind: "broken"; error: unknown };
