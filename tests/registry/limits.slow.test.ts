import fc from "fast-check";
import { expect, test } from "vitest";
import { alternativeCount, expandBraces } from "../../src/registry/braces.ts";
import { project } from "../support/project.ts";

test("alternatives are counted as they would be spelled out", () => {
  const patterns = fc.string({ unit: fc.constantFrom(..."{{}},,a"), maxLength: 14 });
  const property = fc.property(patterns, (pattern) => {
    expect(alternativeCount(pattern)).toBe(expandBraces(pattern).length);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test.each([
  ["many entries", Array.from({ length: 2e4 }, (_, n) => n + "{a,b}".repeat(10))],
  ["one long entry", ["x".repeat(3e6) + "{a,b}".repeat(10)]],
])("braces that multiply over %s are refused", async (_, files) => {
  const p = project({ tasks: { t: { argv: ["true"], files } } });

  const { code, stderr } = await p.cli("status");

  expect([code, stderr]).toEqual([2, expect.stringMatching(/^error: .* Use \* instead\.\n$/)]);
});

test("a chain of as many tasks as are allowed is shown, and can be inspected from its end", async () => {
  const link = (n) => [`t${n}`, { argv: ["true"], needs: n > 0 ? [`t${n - 1}`] : [] }];
  const tasks = Object.fromEntries(Array.from({ length: 5000 }, (_, n) => link(4999 - n)));
  const p = project({ files: { a: "" }, tasks });

  await p.ok("status");
  const { json, stderr } = await p.cli("inspect", "t4999", "--json");

  expect(stderr).toBe("");
  expect(json.prerequisites).toHaveLength(4999);
});
