// Which run decides, in histories that would take many commands to bring about.
import { expect, test } from "vitest";
import { Precedence } from "../../src/store/precedence.ts";
import { nameWith } from "../../src/store/run-names.ts";
import { inCurrentEnvironment } from "../../src/verdict/by-environment.ts";
import { decidingRun, tallyOn } from "../../src/verdict/deciding-run.ts";

const FINGERPRINT = "a".repeat(64);

/** Unless its words say otherwise, a run was made here, in today's environment, after all before it. */
function history(text) {
  const ids = [];
  return text.split(", ").map((description, at) => {
    const [outcome, ...words] = description.split(" ");
    const is = (word) => words.includes(word);
    const runId = `${at + 1}-00000000`;
    const seen = new Set(is("unaware") ? [] : ids);
    ids.push(runId);
    const machine = is("pulled") || is("copied") ? "there" : "here";
    const digest = is("before-upgrade") || machine === "there" ? "old" : "now";
    const fingerprint = is("unhashed") ? null : FINGERPRINT;
    const platform = is("on-macos") ? "darwin-arm64" : "linux-x64";
    return {
      ...nameWith({ runId, platform, fingerprint, outcome }),
      isImported: is("pulled"),
      environment: is("pulled") ? undefined : { machine, digest },
      seen: () => (is("of-first-release") ? undefined : seen),
      isClean: () => is("clean") || is("of-commit"),
      isFromGit: () => is("of-commit"),
      ranOn: () => ({ machine: [machine], digest }),
    };
  });
}

test.each([
  ["passed, failed before-upgrade", "passed"],
  ["passed, failed pulled", "failed"],
  ["passed, failed copied", "failed"],
  ["failed before-upgrade, passed pulled unaware", "failed"],
  ["failed, passed", "passed"],
  ["failed, passed unaware", "failed"],
  ["failed, passed pulled of-first-release", "failed"],
  ["failed pulled on-macos, passed", "failed"],
  ["failed unhashed, passed unaware", "failed"],
  ["failed clean before-upgrade, passed clean", "passed"],
  ["failed clean before-upgrade, interrupted clean, passed", "failed"],
  ["passed clean before-upgrade, failed clean before-upgrade, passed", "failed"],
])("after %s, the run that %s decides", (text, outcome) => {
  const runs = inCurrentEnvironment(history(text), { machine: ["here"], digests: ["now"] });
  expect(decidingRun(runs, FINGERPRINT).outcome).toBe(outcome);
});

// Pruning and `push` ask this, and would drop a run that overrules nothing.
test.each([
  ["passed, failed of-commit", true],
  ["passed, interrupted of-commit", false],
  ["failed, passed unaware", true],
])("in %s, the pass is overruled: %s", (text, expected) => {
  const runs = history(text);
  const pass = runs.find(({ outcome }) => outcome === "passed");
  const other = runs.find((run) => run !== pass);
  expect(new Precedence(runs).overrules(other, pass)).toBe(expected);
});

test("a pass and a failure of two machines are flaky, whatever their environments", () => {
  expect(tallyOn(history("failed pulled, passed"), FINGERPRINT)).toEqual({
    passes: 1,
    failures: 1,
  });
});
