import fc from "fast-check";
import { expect, test } from "vitest";
import { entriesIn, expiredEntries } from "../../src/sharing/ref-expiry.ts";
import { pushMarkerName } from "../../src/sharing/ref-layout.ts";
import { surplusRuns } from "../../src/store/prune.ts";
import { nameWith } from "../../src/store/run-names.ts";
import { decidingRun } from "../../src/verdict/deciding-run.ts";

const DAY = 86_400_000;
const NOW = Date.UTC(2030, 0, 15, 12);
const FINGERPRINTS = ["a".repeat(16), "b".repeat(16)];
const LIMITS = { days: 30, bytes: 1000, items: 100 };

const histories = fc.array(
  fc.record({
    platform: fc.constantFrom("linux-x64", "darwin-arm64"),
    fingerprint: fc.constantFrom(...FINGERPRINTS),
    outcome: fc.constantFrom("passed", "passed", "failed", "pending"),
    isImported: fc.boolean(),
    // The places of the runs that it had seen, or nothing for a record of an earlier release.
    saw: fc.option(fc.subarray([...Array(12).keys()]), { nil: undefined }),
    age: fc.integer({ min: 0, max: 60 }),
    bytes: fc.integer({ min: 0, max: 400 }),
  }),
  { maxLength: 12 },
);

const idOf = (order) => `${order}-00000000`;
const named = (runs) =>
  runs.map((run, order) => ({
    ...run,
    ...nameWith({ ...run, runId: idOf(order) }),
    seen: () => run.saw && new Set(run.saw.map(idOf)),
  }));

function entriesOf(runs) {
  const files = runs.flatMap(({ fileName, runId, bytes, age, blob = runId }) => [
    [fileName, { id: blob, size: bytes }],
    [pushMarkerName(runId, NOW - age * DAY), { id: "empty", size: 0 }],
  ]);
  return entriesIn("v1/%2F/runs/t", new Map(files), NOW);
}

async function expired(runs, isSpared = () => false) {
  const expiry = { now: NOW, isSpared, runsIn: async () => runs };
  return (await expiredEntries(entriesOf(runs), expiry, LIMITS)).map(({ subject }) => subject);
}

function passes(runs, fingerprint) {
  const run = decidingRun(runs, fingerprint);
  return run?.outcome === "passed" && run.fingerprint === fingerprint;
}

/** Removes the runs one by one, as far as a crash might let it. */
function expectNoRevival(runs, removals) {
  for (const ids of removals) {
    const left = runs.filter(({ runId }) => !ids.includes(runId));
    for (const fingerprint of FINGERPRINTS.filter((one) => !passes(runs, one)))
      expect(passes(left, fingerprint)).toBe(false);
  }
}

test("no pruning turns a verdict green, even when it is cut short", () => {
  const property = fc.property(histories, fc.integer({ min: 1, max: 3 }), (history, keepRuns) => {
    const runs = named(history);
    const ids = surplusRuns(runs, keepRuns).map(({ runId }) => runId);
    expectNoRevival(
      runs,
      ids.map((_, at) => ids.slice(0, at + 1)),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

function run(outcome, isImported, saw, fingerprint = FINGERPRINTS[0]) {
  return { platform: "linux-x64", fingerprint, outcome, isImported, saw };
}

test("pruning keeps the pass that lifted a failure for as long as the failure stays", () => {
  const runs = named([run("failed", false, []), run("passed", true, [0]), run("passed", true, [])]);

  expect(surplusRuns(runs, 1)).toEqual([]);
});

test("a failure that stays only to overrule an earlier pass keeps the pass that lifted it", () => {
  const runs = named([
    run("passed", true, []),
    run("failed", false, [0]),
    run("passed", false, [0, 1]),
    run("passed", false, [], FINGERPRINTS[1]),
  ]);

  expect(surplusRuns(runs, 1)).toEqual([]);
});

test("pruning keeps a run of unknown inputs for as long as it overrules any pass", () => {
  const runs = named([
    run("passed", true, []),
    run("interrupted", false, [0], null),
    run("passed", false, [1], FINGERPRINTS[1]),
  ]);

  expect(passes(runs, FINGERPRINTS[0])).toBe(false);
  expect(surplusRuns(runs, 1)).toEqual([]);
});

test("no expiry from the ref turns a verdict green", async () => {
  const property = fc.asyncProperty(histories, async (history) => {
    const runs = named(history);
    expectNoRevival(runs, [await expired(runs)]);
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("the ref drops what is old, then the least recently pushed, but nothing just pushed", async () => {
  const pushed = (...runs) =>
    named(
      runs.map(([age, bytes, blob]) => {
        return {
          platform: "linux-x64",
          fingerprint: FINGERPRINTS[0],
          outcome: "passed",
          age,
          bytes,
          blob,
        };
      }),
    );

  expect(await expired(pushed([30, 1], [31, 1], [-400, 1]))).toEqual(["1-00000000"]);
  expect(await expired(pushed([1, 500], [2, 500]))).toEqual([]);
  expect(await expired(pushed([1, 400], [3, 400], [2, 300]))).toEqual(["1-00000000"]);
  expect(await expired(pushed([40, 2000]), () => true)).toEqual([]);
  expect(await expired(pushed([1, 900, "same"], [2, 900, "same"], [3, 900, "same"]))).toEqual([]);
});
