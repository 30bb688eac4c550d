import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { counts, judgeFile } from "./examine.ts";

const corpus = fileURLToPath(new URL("../../../shared/reports", import.meta.url));

/** Where we count differently from the corpus's own rules, on purpose. */
const OURS = {
  // A failure outside every test is still one.
  "junit/ant-suite-level-error.xml": { errored: 1 },
  "junit/pytest-header-only.xml": { failed: 1 },
  "junit/gen-node-parent-fails.xml": { passed: 1, failed: 1 },
  "tap/gen-node-parent-fails.tap": { passed: 1, failed: 1 },
  // A file or a `describe` without tests is no test, and a failing todo is no failure.
  "junit/gen-node-file-without-tests.xml": {},
  "tap/gen-node-file-without-tests.tap": {},
  "junit/gen-node-mixed.xml": { passed: 3, failed: 1, skipped: 2 },
  "tap/gen-node-mixed.tap": { passed: 3, failed: 1, skipped: 2 },
};

function expectedCodes(entry, tests) {
  if (!tests || entry.whyNotOk?.some((why) => why !== "failing test point")) {
    return ["report-invalid"];
  }
  if (tests.failed + tests.errored > 0) return ["tests-failed"];
  return tests.passed === 0 ? ["too-few-tests"] : [];
}

if (existsSync(corpus)) {
  const entries = Object.entries(JSON.parse(readFileSync(join(corpus, "expected.json"))).files);

  test("the corpus is whole", () => {
    expect(entries.length).toBeGreaterThanOrEqual(50);
  });

  test.each(entries)("%s", async (name, entry) => {
    const theirs = { ...entry, skipped: entry.skipped + (entry.todo ?? 0) };
    const tests = entry.valid === false ? null : counts(OURS[name] ?? theirs);

    const judgement = await judgeFile(name.split("/")[0], join(corpus, name));

    expect(judgement.tests).toEqual(tests);
    expect(judgement.unmet.map(({ code }) => code)).toEqual(expectedCodes(entry, tests));
    if (tests) expect(judgement.reports).toEqual([{ path: "report", hash: entry.sha256 }]);
  });
} else {
  test.skip("public test reports: skipped because ../shared/reports is absent", () => {});
}
