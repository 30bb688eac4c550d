import { plainText } from "./plain-text.ts";
import type { Tally } from "./tally.ts";
import type { Expectations, Unmet } from "./types.ts";

export function namesReport({ junit, tap }: Expectations): boolean {
  return Boolean(junit?.length) || tap === true || Boolean(tap?.length);
}

/** `complete` is false when a report is missing or invalid, so that more tests may have run. */
export function judgeCounts(expect: Expectations, tally: Tally, complete: boolean): Unmet[] {
  const { total, skipped } = tally.counts;
  const { minTests = namesReport(expect) ? 1 : 0, maxSkipped } = expect;
  const executed = total - skipped;
  const unmet: Unmet[] = [];
  if (tally.broken > 0) unmet.push({ code: "tests-failed", failed: tally.broken, total });
  if (complete && executed < minTests) unmet.push({ code: "too-few-tests", executed, minTests });
  if (maxSkipped !== undefined && skipped > maxSkipped) {
    unmet.push({ code: "too-many-skipped", skipped, maxSkipped });
  }
  return unmet;
}

/** One short line with no stack trace. Masking comes first, while every secret is still whole. */
export function excerpt(text: string, mask: (text: string) => string): string {
  const longest = 300;
  const [message = ""] = mask(plainText(mask(text))).split(/\n[ \t]+at /, 1);
  const characters = [...message.replace(/[\s\p{Cc}]+/gu, " ").trim()];
  if (characters.length <= longest) return characters.join("");
  return `${characters.slice(0, longest - 1).join("")}…`;
}
