import { eventLine } from "../render/run.ts";
import type { RunEvent } from "../run/types.ts";
import { formatDuration } from "../support/duration.ts";
import { type ChildOutput, endOnFailure, labelled, streamed } from "./child-output.ts";
import type { Context } from "./context.ts";
import { keepHeapSmallFor } from "./heap.ts";
import type { Output } from "./output.ts";
import type { Progress } from "./progress.ts";

type DisplayMode = "streamed" | "labelled" | "quiet";

export function displayMode(isQuiet: boolean, jobs = 1): DisplayMode {
  if (isQuiet) return "quiet";
  return jobs > 1 ? "labelled" : "streamed";
}

/** Shows a run as it happens. */
export class RunDisplay {
  /** Standard error under `--json`, which keeps standard output for its one document. */
  readonly #output: Output;
  readonly #progress: Progress;
  readonly #mode: DisplayMode;
  readonly #heading: string;
  readonly #children = new Map<string, ChildOutput>();
  #hasHeading = false;
  #hasEvents = false;

  constructor(context: Context, mode: DisplayMode, heading: string) {
    this.#output = context.isJson ? context.stderr : context.stdout;
    this.#progress = context.progress;
    this.#mode = mode;
    this.#heading = context.isJson ? "" : `${heading}\n\n`;
  }

  readonly onEvent = (event: RunEvent): Promise<void> | undefined => {
    if (event.kind === "hashing") {
      keepHeapSmallFor(event.total);
      return void this.#progress.showHashing(event.done, event.total);
    }
    this.#progress.hide("hashing");
    if (event.kind === "output") {
      if (this.#mode !== "quiet") this.#progress.erase();
      return this.#children.get(event.task)?.write(event.chunk);
    }
    this.#progress.erase();
    this.#printHeading();

    if (event.kind === "started") this.#start(event);
    const hasPassed = event.kind === "finished" && event.run.status === "passed";
    if (event.kind === "finished") this.endOutput(event.task, hasPassed);
    if (this.#mode !== "quiet" || !(hasPassed || event.kind === "started")) {
      this.#output.line(eventLine(event, this.#output.style));
      this.#hasEvents = true;
    }
    return undefined;
  };

  endOutput(task: string, hasPassed: boolean): void {
    this.#progress.erase();
    this.#progress.hide(`task ${task}`);
    this.#children.get(task)?.end(hasPassed);
  }

  /** A terminal echoes Ctrl-C as `^C`, where the next line would start. */
  wipeTypedKey(): void {
    if (!this.#output.isTerminal) return;
    this.#output.endLine();
    this.#output.control("\r\x1b[K");
  }

  /** Clears the way for the summary. */
  close(): void {
    this.#progress.stop();
    this.#printHeading();
    if (this.#hasEvents && this.#heading !== "") this.#output.line("");
  }

  #start({ task, lastDurationMs }: Extract<RunEvent, { kind: "started" }>): void {
    this.#children.set(task, this.#childOutput(task));
    if (this.#mode === "streamed") return;
    const startedAt = Date.now();
    const lastTime =
      lastDurationMs === null ? "" : ` (last time ${formatDuration(lastDurationMs)})`;
    this.#progress.show(
      `task ${task}`,
      () => `${task}  ${formatDuration(Date.now() - startedAt)}${lastTime}`,
    );
  }

  #childOutput(task: string): ChildOutput {
    switch (this.#mode) {
      case "streamed":
        return streamed(this.#output);
      case "labelled":
        return labelled(this.#output, task);
      case "quiet":
        return endOnFailure(this.#output);
    }
  }

  /** Not sooner, so that a refused request prints its error alone. */
  #printHeading(): void {
    if (!this.#hasHeading) this.#output.write(this.#heading);
    this.#hasHeading = true;
  }
}
