import { count } from "../support/text.ts";
import type { HandoffReport } from "./types.ts";

const MOST_BYTES = 8 * 2 ** 20;
const MOST_BYTES_A_FILE = 2 ** 20;

/** A unified diff, cut before each file's header. */
export function diffsByFile(diff: string): string[] {
  return diff.split(/(?<=\n)(?=diff --git )/).filter(Boolean);
}

/** A file that does not fit keeps its header line, so that every format can still name it. */
export function limited(whole: string): Pick<HandoffReport, "diff" | "diffTruncated"> {
  let roomLeft = MOST_BYTES;
  const parts = diffsByFile(whole).map((text) => {
    const size = Buffer.byteLength(text);
    if (size > Math.min(roomLeft, MOST_BYTES_A_FILE)) {
      const header = text.slice(0, text.indexOf("\n"));
      return `${header}\n\\ Left out for length: ${count(size, "byte")}\n`;
    }
    roomLeft -= size;
    return text;
  });
  const diff = parts.join("");
  return { diff, diffTruncated: diff !== whole };
}
