import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { expect } from "vitest";

// `npm run fuzz` sets FUZZ_SECONDS, the processor time for each parser. FUZZ_SEED picks other inputs.
const SECONDS = Number(process.env.FUZZ_SECONDS ?? 0);
const SEED = Number(process.env.FUZZ_SEED ?? 1);
const LONGEST = SECONDS > 0 ? 300_000 : 20_000;
/** Linear work on the longest input takes a small part of this. Only the long form looks at it. */
const STALL_MS = 2000;
/** Ends a regular expression that would never return. */
const HANG_MS = 60_000;

const AWKWARD = [
  ...[
    "",
    " ",
    "\t",
    "\n",
    "\r\n",
    "\r",
    "\0",
    "\x1b[31m",
    "\ufeff",
    "\ud800",
    "é",
    "\\",
    "/",
    "../",
  ],
  ...[
    '"',
    "'",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "<",
    ">",
    "*",
    "?",
    "$",
    "#",
    ":",
    ",",
    ".",
    "-",
    "=",
  ],
  ...["0", "-1", "1e999", "99999999999999999999", "null", "[]", "{}", "__proto__", "constructor"],
];

const KINDS_OF_DAMAGE = ["insert", "replace", "repeat", "repeat-line", "value", "cut"];

/** One of the samples, damaged in a few places. Repeats bring out recursion and backtracking. */
export function damaged(samples: string[], words: string[] = [], kinds = KINDS_OF_DAMAGE) {
  const edit = fc.record({
    kind: fc.constantFrom(...kinds),
    at: fc.noBias(fc.nat(9999)),
    length: fc.integer({ min: 1, max: 12 }),
    word: fc.constantFrom(...AWKWARD, ...words, ...words),
    times: fc.constantFrom(1, 1, 1, 2, 40, 3000, 150_000),
  });
  return fc.record({
    sample: fc.constantFrom(...samples),
    edits: fc.array(edit, { minLength: 1, maxLength: 4 }),
  });
}

function edited(text: string, { kind, at: share, length, word, times }) {
  const at = Math.floor((text.length * share) / 9999);
  const repeated = (piece) => piece.repeat(Math.min(times, LONGEST / (piece.length || 1)));
  const spliced = (from, to, piece) => text.slice(0, from) + piece + text.slice(to);
  switch (kind) {
    case "insert":
      return spliced(at, at, repeated(word));
    case "replace":
      return spliced(at, at + length, word);
    case "repeat":
      return spliced(at, at, repeated(text.slice(at, at + length)));
    case "repeat-line": {
      const start = text.lastIndexOf("\n", at) + 1;
      return spliced(start, start, repeated(text.slice(start, text.indexOf("\n", start) + 1)));
    }
    case "number-line": {
      // Keeps YAML valid, which repeated keys would not: each copy's `k0` is new, and its `k1` the next.
      const start = text.lastIndexOf("\n", at) + 1;
      const line = text.slice(start, text.indexOf("\n", start) + 1);
      const copies = Array.from({ length: Math.min(times, LONGEST / (line.length || 1)) }, (_, n) =>
        line.replace(/\bk([01])\b/g, (_, next) => `n${n + Number(next)}`),
      );
      return spliced(start, start, copies.join(""));
    }
    case "value": {
      // Keeps JSON valid, so that what reads it meets a value of another type or depth.
      const depth = Math.min(times, LONGEST / 2);
      const value = ["null", "7", '""', "{}", "[".repeat(depth) + "]".repeat(depth)][length % 5];
      return text.slice(0, at) + text.slice(at).replace(/(?<=": ?)("[^"]*"|\d+|\{[^{}]*\})/, value);
    }
    default:
      return text.slice(0, at);
  }
}

/** Runs synchronous work that might never return. */
export function guarded(work) {
  return runInNewContext("work()", { work }, { timeout: HANG_MS });
}

/** `read` must throw nothing that `isRefusal` does not accept, and must not stall. */
export async function fuzz(name, inputs, read, { runs = 150, isRefusal = () => false } = {}) {
  const faults = new Map<string, string>();
  const started = processorMs();
  let [count, slowest] = [0, 0];
  const isDone = () => (SECONDS > 0 ? processorMs() - started > SECONDS * 1000 : count >= runs);
  for (let seed = SEED * 100_000; !isDone(); seed++) {
    for (const input of fc.sample(inputs, { seed, numRuns: 10 })) {
      const text = input.edits.reduce(edited, input.sample);
      const before = processorMs();
      try {
        await guarded(() => read(text, input.sample));
      } catch (error) {
        const where = String(error.stack).split("\n", 7).join("\n").slice(0, 900);
        if (!isRefusal(error)) faults.set(where, abridged(text));
      }
      const took = processorMs() - before;
      if (SECONDS > 0 && took > STALL_MS) faults.set(`stalled for ${took} ms`, abridged(text));
      [count, slowest] = [count + 1, Math.max(slowest, took)];
    }
  }
  if (SECONDS > 0)
    console.log(`${name}: ${count} inputs, the slowest ${slowest} ms`, [...faults].slice(0, 8));
  expect([...faults].slice(0, 5)).toEqual([]);
}

function processorMs() {
  const { user, system } = process.cpuUsage();
  return Math.round((user + system) / 1000);
}

/** With each long repeat as «piece»×times. */
function abridged(text) {
  const short = text.replace(
    /(.{1,120}?)\1{20,}/gs,
    (all, piece) => `«${piece}»×${all.length / piece.length}`,
  );
  const from = Math.max(0, short.indexOf("«") - 300);
  return JSON.stringify(short.slice(from, from + 1200));
}
