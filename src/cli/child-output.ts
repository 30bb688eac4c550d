import type { Output } from "./output.ts";

const LINE_FEED = 0x0a;
const LONGEST_HELD_LINE = 64 * 1024;
const KEPT_BYTES = 16 * 1024;
const KEPT_LINES = 30;

/** One way of showing what a check prints. */
export interface ChildOutput {
  write(chunk: Uint8Array): Promise<void> | undefined;
  end(hasPassed: boolean): void;
}

export function streamed(output: Output): ChildOutput {
  return { write: (chunk) => output.stream(chunk), end: () => output.endLine() };
}

/** Whole lines behind the task's name, so that checks running side by side never mix theirs. */
export function labelled(output: Output, task: string): ChildOutput {
  const prefix = Buffer.from(output.style.dim(`${task} | `)).toString("latin1");
  // Latin-1 carries every byte through a string unchanged.
  let held = "";
  const print = (lines: string): Promise<void> | undefined =>
    output.stream(Buffer.from(`${prefix}${lines.replaceAll("\n", `\n${prefix}`)}\n`, "latin1"));
  return {
    write(chunk) {
      const text = held + Buffer.from(chunk).toString("latin1");
      const lastBreak = text.lastIndexOf("\n");
      const end = lastBreak < 0 && text.length > LONGEST_HELD_LINE ? text.length : lastBreak;
      held = text.slice(end + 1);
      return end < 0 ? undefined : print(text.slice(0, end));
    },
    end() {
      if (held !== "") void print(held);
    },
  };
}

/** Nothing of a check that passes, and the end of one that does not. */
export function endOnFailure(output: Output): ChildOutput {
  let kept: Uint8Array = Buffer.alloc(0);
  return {
    write(chunk) {
      kept = Buffer.concat([kept, chunk.subarray(-KEPT_BYTES)]).subarray(-KEPT_BYTES);
      return undefined;
    },
    end(hasPassed) {
      if (hasPassed) return;
      let start = kept.length - 1;
      for (let lines = 0; lines < KEPT_LINES && start >= 0; lines++) {
        start = start === 0 ? -1 : kept.lastIndexOf(LINE_FEED, start - 1);
      }
      output.write(kept.subarray(start + 1));
      output.endLine();
    },
  };
}
