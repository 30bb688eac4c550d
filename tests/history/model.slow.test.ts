import fc from "fast-check";
import { expect, test } from "vitest";
import { loadProject } from "../../src/project/project.ts";
import { status } from "../../src/status/status.ts";
import { project, sh } from "../support/project.ts";

const ENDINGS = {
  pass: "exit 0",
  fail: "exit 1",
  interrupt: '[ "$PPID" -gt 1 ] && kill -TERM "$PPID"; exec sleep 60',
  crash: '[ "$PPID" -gt 1 ] && kill -KILL "$PPID"; exec sleep 60',
};
const STATUS_AFTER = {
  pass: "passed",
  fail: "failed",
  interrupt: "unverified",
  crash: "unverified",
};

/** The whole rule: the newest run on today's text decides, and otherwise nothing has passed. */
function oracle({ text, runs, hasState }) {
  if (!hasState || runs.length === 0) return "pending";
  const run = runs.findLast((run) => run.text === text);
  if (run) return STATUS_AFTER[run.ending];
  return runs.at(-1).ending === "pass" ? "pending" : STATUS_AFTER[runs.at(-1).ending];
}

/** Each does the same to the project and to the model of it. */
const ACTIONS = {
  // The texts are few and of one length, so that many edits are reverts that only bytes can show.
  edit(p, model, text) {
    p.write("input", text);
    model.text = text;
  },
  async run(p, model, ending) {
    const { code } = await p.cli("run", "t", { env: { ENDING: ENDINGS[ending] } });
    expect(code).toBe({ pass: 0, fail: 1, interrupt: 143, crash: null }[ending]);
    model.runs.push({ text: model.text, ending });
    model.hasState = true;
  },
  loseState(p, model) {
    if (p.has("state.json")) p.remove("state.json");
    model.hasState = false;
  },
  async repair(p, model, damage) {
    if (damage !== undefined) p.write("state.json", damage);
    await p.ok("repair");
    model.hasState = true;
  },
};

const action = (name, weight, ...values) => ({
  weight,
  arbitrary: fc.tuple(fc.constant(name), fc.constantFrom(...values)),
});
const step = fc.oneof(
  action("edit", 6, "A", "B", "C"),
  action("run", 6, "pass", "pass", "fail", "interrupt", "crash"),
  action("loseState", 1, undefined),
  action("repair", 2, undefined, "", "<<<<<<< ours\n"),
);

test("after any edits, reverts, runs, crashes and repairs, the verdict is the oracle's", async () => {
  const seen = new Set();
  const property = fc.asyncProperty(
    fc.array(step, { maxLength: 30, size: "max" }),
    async (steps) => {
      const task = { argv: sh('cat input; eval "$ENDING"'), files: ["input"] };
      const p = project({ tasks: { t: task }, files: { input: "A" } });
      const model = { text: "A", runs: [], hasState: false };
      for (const [name, value] of steps) {
        await ACTIONS[name](p, model, value);
        const [verdict] = (await status(loadProject(p.root, p.env))).tasks;
        expect(verdict.status).toBe(oracle(model));
        seen.add(verdict.latest ? verdict.status : `earlier ${verdict.status}`);
      }
    },
  );

  const { MODEL_SEED = 1, MODEL_RUNS = 6 } = process.env;
  await fc.assert(property, { seed: Number(MODEL_SEED), numRuns: Number(MODEL_RUNS) });

  // The sequences must have reached the cases that matter.
  expect([...seen]).toEqual(
    expect.arrayContaining(["passed", "pending", "failed", "unverified", "earlier passed"]),
  );
});
