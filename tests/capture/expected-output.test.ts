import fc from "fast-check";
import { expect, test } from "vitest";
import { counts, judgeOutput } from "../test-results/examine.ts";

test("with no expectations there is nothing to report", async () => {
  expect(await judgeOutput({}, "  1 passing (2ms)\n  1 failing\n")).toEqual({
    tests: null,
    hasFailingTest: false,
    failures: [],
    reports: [],
    unmet: [],
  });
});

test("lists the texts that are missing and the forbidden ones that appeared", async () => {
  const { unmet } = await judgeOutput(
    { output: ["PASS: 3 cases", "pass", "a.c"], forbid: ["WARN", "panic"] },
    "PASS: 3 cases abc\nWARN",
  );
  expect(unmet).toEqual([
    { code: "output-mismatch", missing: ["pass", "a.c"], forbidden: ["WARN"] },
  ]);
});

test("colours, links, CRLF and the places where chunks are cut make no difference", async () => {
  const lines = ["✓ café 🎉", "  2 passing (3ms)", "  1 pending", ""];
  const characters = [...lines.join("\r\n")];
  const noise = fc.constantFrom(
    "",
    "\x1b[32m",
    "\x1b[38;2;1;2;3m",
    "\x1b(B\x1b[m",
    "\x1b[2K",
    "\x1b]8;;file:///FAIL\x1b\\",
    "\x1b]0;FAIL\x07",
  );
  const noises = fc.array(noise, { minLength: characters.length, maxLength: characters.length });
  const property = fc.asyncProperty(
    noises,
    fc.integer({ min: 1, max: 30 }),
    async (codes, size) => {
      const bytes = Buffer.from(characters.map((char, index) => codes[index] + char).join(""));
      const chunks = [];
      for (let at = 0; at < bytes.length; at += size) chunks.push(bytes.subarray(at, at + size));
      const { unmet, tests } = await judgeOutput(
        { output: [lines.join("\n")], forbid: ["FAIL", "é 🎉"], minTests: 2 },
        chunks,
      );
      expect(unmet).toEqual([{ code: "output-mismatch", missing: [], forbidden: ["é 🎉"] }]);
      expect(tests).toEqual(counts({ passed: 2, skipped: 1 }));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test.each([
  ["a stray ESC", "\x1bFATAL"],
  ["a title that never ends", "\x1b]0;FATAL"],
  ["a title cut by a line break", "\x1b]0;x\nFATAL\x07"],
  ["a very long line", `${"x".repeat(500_000)}FATAL${"x".repeat(500_000)}`],
])("%s does not hide a forbidden text", async (_, output) => {
  const { unmet } = await judgeOutput({ forbid: ["FATAL"] }, output);
  expect(unmet).toMatchObject([{ forbidden: ["FATAL"] }]);
});

test("a phrase pasted with its colours still matches", async () => {
  const phrase = "\x1b[31mFATAL\x1b[0m";
  const { unmet } = await judgeOutput({ forbid: [phrase] }, phrase);
  expect(unmet).toMatchObject([{ forbidden: [phrase] }]);
});

test("phrases are sought in the output as it was before masking", async () => {
  const mask = () => "***";
  const { unmet } = await judgeOutput({ forbid: ["made-up-secret"] }, "made-up-secret", { mask });
  expect(unmet).toMatchObject([{ code: "output-mismatch" }]);
});
