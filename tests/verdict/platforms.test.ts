import { expect, test } from "vitest";
import { acrossPlatforms, awaitedPlatforms } from "../../src/verdict/platforms.ts";
import { verdictOf } from "../../src/verdict/status.ts";

const LACKS_AIX = { code: "platform-missing", names: ["aix"] };
const NEEDS = { code: "prerequisite-not-passed" };

// `run` and the hooks let a task go that only awaits other platforms.
test.each([
  ["nothing else", [LACKS_AIX], [], ["aix"]],
  ["an edit", [LACKS_AIX, { code: "inputs-changed" }], [], []],
  ["this platform", [{ ...LACKS_AIX, names: ["aix", process.platform] }], [], []],
  ["a prerequisite that can run", [LACKS_AIX, NEEDS], [{ status: "pending", awaiting: [] }], []],
])("a task that lacks aix and %s awaits that alone, or not", (_case, reasons, needs, expected) => {
  expect(awaitedPlatforms(verdictOf(reasons), needs, undefined)).toEqual(expected);
});

test("a task that cannot run here is not awaited once it has failed", () => {
  expect(awaitedPlatforms(verdictOf([{ code: "exit-code" }]), [], ["aix"])).toEqual([]);
});

test("passes from all platforms do not make up for a prerequisite", () => {
  const ofAix = { ...verdictOf([NEEDS]), platform: "aix", deciding: { kind: "finished" } };
  expect(acrossPlatforms([ofAix], "").status).toBe("pending");
});
