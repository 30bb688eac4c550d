import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { loadProject } from "../../src/project/project.ts";
import { run } from "../../src/run/run.ts";
import { pull } from "../../src/sharing/pull.ts";
import { push } from "../../src/sharing/push.ts";
import { status } from "../../src/status/status.ts";
import { FICKLE, team } from "../sharing/team.ts";
import { DAY, MINUTE, YEAR } from "../support/clock.ts";

const MACHINES = [0, 1, 2];
const SKEWS = [0, 2 * MINUTE, -2 * MINUTE, 2 * DAY, YEAR, -YEAR];

afterEach(() => vi.useRealTimers());

/** The whole rule, with no clock in it: a failure stands until a pass that had seen it. */
function oracle({ text, known }) {
  const runs = [...known].filter((run) => run.text === text);
  const isLifted = (failure) => runs.some((run) => run.passed && run.saw.has(failure));
  if (runs.length === 0) return "no run";
  return runs.every((run) => run.passed || isLifted(run)) ? "passed" : "failed";
}

/** Each does the same to a machine and to the model of it. `ref` models the remote. */
const ACTIONS = {
  edit(machine, text) {
    machine.place.write("a.txt", text);
    machine.text = text;
  },
  setClock(machine, skew) {
    machine.skew = skew;
  },
  async run(machine, passed) {
    await run(projectOf(machine, { RESULT: passed ? "0" : "1" }), { tasks: ["t"] });
    machine.known.add({ text: machine.text, passed, saw: new Set(machine.known) });
  },
  async push(machine, _, ref) {
    await push(projectOf(machine));
    for (const run of machine.known) if (run.text === machine.text) ref.add(run);
  },
  async pull(machine, _, ref) {
    await pull(projectOf(machine));
    for (const run of ref) machine.known.add(run);
  },
};

function projectOf({ place }, env) {
  return loadProject(place.root, { ...place.env, ...env });
}

const action = (name, weight, ...values) => ({
  weight,
  arbitrary: fc.tuple(fc.constantFrom(...MACHINES), fc.constant(name), fc.constantFrom(...values)),
});
const step = fc.oneof(
  action("edit", 1, "A", "B"),
  action("setClock", 1, ...SKEWS),
  action("run", 5, true, true, false),
  action("push", 4, undefined),
  action("pull", 4, undefined),
);
const clocks = fc.tuple(...MACHINES.map(() => fc.constantFrom(...SKEWS)));

test("machines with wrong clocks that run, push and pull all get the oracle's verdict", async () => {
  const reached = new Set();
  const steps = fc.array(step, { minLength: 20, maxLength: 40, size: "max" });
  const property = fc.asyncProperty(clocks, steps, async (skews, steps) => {
    const { clone } = team({ tasks: { t: FICKLE }, files: { "a.txt": "A" }, keepRuns: 100 });
    const machines = skews.map((skew, at) => {
      return { place: clone(`machine-${at}`), skew, text: "A", known: new Set() };
    });
    const ref = new Set();
    for (const [at, name, value] of steps) {
      const machine = machines[at];
      const now = vi.getRealSystemTime() + machine.skew;
      vi.useFakeTimers({ toFake: ["Date"], now, shouldAdvanceTime: true });
      await ACTIONS[name](machine, value, ref);

      const [verdict] = (await status(projectOf(machine))).tasks;
      vi.useRealTimers();
      const expected = oracle(machine);
      if (expected === "no run") expect(verdict.status).not.toBe("passed");
      else expect(verdict.status).toBe(expected);
      reached.add(verdict.latest ? expected : `${expected}, by an earlier run`);
      if (expected === "passed" && [...machine.known].some((run) => !run.passed))
        reached.add("lifted");
    }
  });

  const { MODEL_SEED = 1, MODEL_RUNS = 4 } = process.env;
  await fc.assert(property, { seed: Number(MODEL_SEED), numRuns: Number(MODEL_RUNS) });

  expect([...reached]).toEqual(
    expect.arrayContaining(["passed", "failed", "lifted", "failed, by an earlier run"]),
  );
});
