// Guards that another one usually hides: each row breaks a pass in one way alone.
import { expect, test } from "vitest";
import { nameWith } from "../../src/store/run-names.ts";
import { decidingRun } from "../../src/verdict/deciding-run.ts";
import { judgeRun } from "../../src/verdict/of-run.ts";
import { judgeTask } from "../../src/verdict/of-task.ts";

const NOW = Date.parse("2026-01-01T12:00:00Z");
const HOUR_MS = 3_600_000;
const TODAY = {
  fingerprint: "a".repeat(64),
  inputs: { missing: [] },
  basis: { tools: {} },
  missingTools: [],
  unreadable: [],
};
const INTACT = { path: "evidence/file", condition: "intact" };

const lineOf = ({ status, reasons }) => [status, ...reasons.map(({ code }) => code)].join(" ");

test.each([
  ["nothing wrong", {}, {}, "passed"],
  [
    "a kill that the child answers with exit 0",
    { child: { kind: "interrupted", exitCode: 0, signal: null } },
    {},
    "unverified interrupted",
  ],
  ["a stop before the second look", { after: undefined }, {}, "unverified interrupted"],
  [
    "a folder that became unreadable",
    {},
    { current: { ...TODAY, unreadable: [{ path: "new", cause: "permission denied" }] } },
    "unverified input-unreadable",
  ],
])("a run with %s", (_name, facts, afterwards, expected) => {
  const after = {
    current: TODAY,
    changes: { added: [], removed: [], modified: [], rewritten: [] },
    log: INTACT,
    manifest: INTACT,
    prerequisites: { restarted: [], changed: [] },
    ...afterwards,
  };
  const child = { kind: "exited", exitCode: 0 };

  const verdict = judgeRun({
    ...{ child, log: { kind: "written" }, unmet: [], before: TODAY, after },
    ...facts,
  });

  expect(lineOf(verdict)).toBe(expected);
});

test.each([
  [{}, "passed"],
  [{ status: "pending" }, "unverified record-altered"],
  [{ result: "failed" }, "unverified record-altered"],
  [{ exitCode: 1 }, "unverified record-altered"],
  [{ fingerprint: null }, "unverified record-altered"],
  [{ logHash: null }, "unverified record-altered"],
  [{ manifestHash: null }, "unverified record-altered"],
  [{ hashes: { a: "other" } }, "unverified record-altered"],
  [{ fingerprint: `${"a".repeat(63)}b` }, "pending definition-changed"],
  [{ checkedAt: new Date(NOW + 60_000).toISOString() }, "passed"],
  [{ checkedAt: new Date(NOW + HOUR_MS).toISOString() }, "pending expired"],
  [{ checkedAt: "some day" }, "pending expired"],
])("a stored pass with %j is %s", (changes, expected) => {
  expect(verdictOn(changes)).toBe(expected);
});

test("a pass does not hold once its task is disabled, or its manifest is edited", () => {
  const manifest = { ...INTACT, condition: "altered" };

  expect(verdictOn({}, { enabled: false })).toBe("unverified disabled");
  expect(verdictOn({}, { manifest })).toBe("unverified record-altered");
});

test("a run that ended before it had a fingerprint ends the pass before it", () => {
  const platform = "linux-x64";
  const runs = [
    nameWith({ runId: "1-00000000", platform, fingerprint: TODAY.fingerprint, outcome: "passed" }),
    nameWith({ runId: "2-00000000", platform, fingerprint: null, outcome: "started" }),
  ];

  expect(decidingRun(runs, TODAY.fingerprint)).toBe(runs[1]);
});

function verdictOn(changes, { enabled = true, manifest = INTACT } = {}) {
  const run = {
    status: "passed",
    result: "passed",
    exitCode: 0,
    reasons: [],
    checkedAt: new Date(NOW).toISOString(),
    fingerprint: TODAY.fingerprint,
    logHash: "log",
    manifestHash: "manifest",
    beforeHashes: { a: "same" },
    hashes: { a: "same" },
    ...changes,
  };
  return lineOf(
    judgeTask({
      task: { enabled, maxAgeMs: HOUR_MS },
      current: TODAY,
      deciding: { kind: "finished", run, isLatest: true, log: INTACT, manifest },
      prerequisites: [],
      now: NOW,
    }),
  );
}
