import { eventLine } from "../render/run.ts";
import { asLines } from "../render/text.ts";
import { watchLines } from "../render/watch.ts";
import type { RunEvent } from "../run/types.ts";
import type { WatchEvent, WatchView } from "../run/watch/types.ts";
import { messageOf } from "../support/errors.ts";
import { type ChildOutput, endOnFailure, labelled } from "./child-output.ts";
import type { Context } from "./context.ts";
import { limitHeapGrowthFor } from "./heap.ts";
import type { Output } from "./output.ts";
import { eraseLines } from "./progress.ts";

/** Output comes in bursts, and the table returns after one. */
const REDRAW_AFTER_MS = 40;
/** For the durations of running checks, and for the ages of passes. */
const TICK_MS = { busy: 1000, idle: 60_000 };
const NO_WRAP = "\x1b[?7l";
const WRAP = "\x1b[?7h";

/**
 * On a terminal, the table stays below the checks' output and is redrawn in place. On a pipe, it is
 * printed whenever the watcher comes to rest with something new to say.
 */
export class WatchDisplay {
  readonly #context: Context;
  readonly #output: Output;
  readonly #isQuiet: boolean;
  readonly #children = new Map<string, ChildOutput>();
  #heading: string | undefined;
  #view: WatchView | undefined;
  #linesDrawn = 0;
  #timer: NodeJS.Timeout | undefined;
  #lastPrinted = "";

  constructor(context: Context, heading: string, isQuiet: boolean) {
    this.#context = context;
    this.#output = context.stdout;
    this.#heading = heading;
    this.#isQuiet = isQuiet;
  }

  readonly onEvent = (event: RunEvent | WatchEvent): Promise<void> | undefined => {
    const { progress } = this.#context;
    if (event.kind === "hashing") {
      limitHeapGrowthFor(event.total);
      // Later on, it would write into the table.
      if (!this.#view) progress.showHashing(event.done, event.total);
      return undefined;
    }
    if (event.kind === "output") {
      if (!this.#isQuiet) this.erase();
      return this.#children.get(event.task)?.write(event.chunk);
    }
    progress.stop();
    // Not sooner, so that a refused request prints its error alone.
    if (this.#heading !== undefined) this.#output.line(this.#heading);
    this.#heading = undefined;

    if (event.kind === "view") return void this.#show(event.view);
    this.erase();
    if (event.kind === "watch-error")
      this.#context.warn(`Changes may be missed: ${messageOf(event.error)}`);
    else this.#announce(event);
    return undefined;
  };

  /** Call before anything else writes to the terminal. The table comes back by itself. */
  erase(): void {
    if (this.#linesDrawn === 0) return;
    this.#output.control(eraseLines(this.#linesDrawn));
    this.#linesDrawn = 0;
    this.#drawAfter(REDRAW_AFTER_MS);
  }

  /** Takes the table away, since nothing keeps it true from now on. */
  close(): void {
    this.erase();
    clearTimeout(this.#timer);
    this.#context.progress.stop();
  }

  #announce(event: Exclude<RunEvent, { kind: "output" | "hashing" }>): void {
    const output = this.#output;
    if (event.kind === "started") {
      this.#children.set(
        event.task,
        this.#isQuiet ? endOnFailure(output) : labelled(output, event.task),
      );
    }
    const run = event.kind === "finished" ? event.run : undefined;
    const interruption = run?.reasons.find(({ code }) => code === "interrupted");
    const isUneventful =
      event.kind === "started" || run?.status === "passed" || interruption !== undefined;
    if (run) this.#children.get(event.task)?.end(isUneventful);
    this.#lastPrinted = "";
    if (this.#isQuiet && isUneventful) return;
    output.line(
      interruption
        ? output.style.dim(`- ${event.task}  ${interruption.message}`)
        : eventLine(event, output.style),
    );
  }

  #show(view: WatchView): void {
    this.#view = view;
    if (this.#output.isTerminal) this.#draw();
    else if (view.activity.kind !== "working") this.#printIfNew(view);
  }

  #printIfNew(view: WatchView): void {
    // With the clock held still, a table that differs only in its ages is the same.
    const { style } = this.#output;
    const timeless = asLines(watchLines(view, { ...style, now: 0 }));
    if (timeless === this.#lastPrinted) return;
    this.#lastPrinted = timeless;
    this.#output.write(asLines(["", ...watchLines(view, { ...style, now: Date.now() })]));
  }

  #draw(): void {
    if (!this.#view) return;
    const { columns, rows } = process.stdout;
    const style = { ...this.#output.style, now: Date.now(), ...(columns > 0 && { columns }) };
    // The cursor cannot go back to a line that has scrolled away, nor count one that has wrapped.
    const lines = ["", ...watchLines(this.#view, style)].slice(rows > 1 ? 1 - rows : 0);
    this.erase();
    this.#output.endLine();
    this.#output.control(NO_WRAP + asLines(lines) + WRAP);
    this.#linesDrawn = lines.length;
    const isBusy = this.#view.report.tasks.some(({ status }) => status === "running");
    this.#drawAfter(isBusy ? TICK_MS.busy : TICK_MS.idle);
  }

  #drawAfter(delayMs: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#draw(), delayMs).unref();
  }
}
