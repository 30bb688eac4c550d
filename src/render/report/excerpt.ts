import { count } from "../../support/text.ts";
import { printableLines } from "../text.ts";

/** As many whole lines from one end as fit, and a line that tells of the others. */
export function excerpt(text: string, end: "first" | "last", mostBytes: number): string {
  const lines = text.trimEnd().split(/\r?\n/);
  if (end === "last") lines.reverse();
  const kept: string[] = [];
  let roomLeft = mostBytes;
  for (const whole of lines) {
    const line = clipped(printableLines(whole), end, Math.floor(mostBytes / 4));
    roomLeft -= Buffer.byteLength(line) + 1;
    if (roomLeft < 0) break;
    kept.push(line);
  }
  const omitted = lines.length - kept.length;
  if (omitted > 0) kept.push(`[${count(omitted, "more line")} in the JSON report]`);
  return (end === "last" ? kept.reverse() : kept).join("\n");
}

function clipped(line: string, end: "first" | "last", most: number): string {
  if (line.length <= most) return line;
  return (end === "first" ? `${line.slice(0, most)}…` : `…${line.slice(-most)}`).toWellFormed();
}
