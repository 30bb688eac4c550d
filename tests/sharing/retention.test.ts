import fc from "fast-check";
import { expect, test } from "vitest";
import { entriesIn, expiredEntries } from "../../src/sharing/ref-expiry.ts";
import { pushMarkerName } from "../../src/sharing/ref-layout.ts";
import { runsAmong } from "../../src/store/history.ts";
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
    age: fc.integer({ min: 0, max: 60 }),
    bytes: fc.integer({ min: 0, max: 400 }),
  }),
  { maxLength: 12 },
);

const named = (runs) =>
  runs.map((run, order) => ({ ...run, ...nameWith({ ...run, runId: `${order}-00000000` }) }));

function itemsOf(runs) {
  const files = runs.flatMap(({ fileName, runId, bytes, age }) => [
    [fileName, bytes],
    [pushMarkerName(runId, NOW - age * DAY), 0],
  ]);
  return entriesIn("v1/%2F/runs/t", new Map(files), NOW);
}

function expired(runs, isSpared = () => false) {
  return expiredEntries(itemsOf(runs), { now: NOW, isSpared }, LIMITS).map(
    ({ subject }) => subject,
  );
}

/** Removes the runs one by one, as far as a crash might let it. */
function expectNoRevival(runs, removals) {
  const passes = (some, fingerprint) => {
    const run = decidingRun(some, fingerprint);
    return run?.outcome === "passed" && run.fingerprint === fingerprint;
  };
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

test("no expiry from the ref turns a verdict green", () => {
  const property = fc.property(histories, (history) => {
    const runs = named(history);
    expectNoRevival(runsAmong(runs.map(({ fileName }) => fileName)), [expired(runs)]);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("the ref drops what is old, then the least recently pushed, but nothing just pushed", () => {
  const passes = (...runs) =>
    named(
      runs.map(([age, bytes]) => {
        return {
          platform: "linux-x64",
          fingerprint: FINGERPRINTS[0],
          outcome: "passed",
          age,
          bytes,
        };
      }),
    );

  expect(expired(passes([30, 1], [31, 1], [-400, 1]))).toEqual(["1-00000000"]);
  expect(expired(passes([1, 500], [2, 500]))).toEqual([]);
  expect(expired(passes([1, 400], [3, 400], [2, 300]))).toEqual(["1-00000000"]);
  expect(expired(passes([40, 2000]), () => true)).toEqual([]);
});
