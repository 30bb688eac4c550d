import { expect, test } from "vitest";
import { plan, scripts, workflow } from "./plan.ts";

const uses = { uses: "./.github/actions/check" };
const withAction = (runs, steps) => ({
  ...scripts({}),
  ".github/actions/check/action.yml": JSON.stringify({
    runs: { steps: runs.map((run) => ({ run })) },
  }),
  ...workflow(steps),
});

test("a local action's steps are read in its place", async () => {
  const { commands } = await plan(withAction(["node --test"], [uses, uses]));

  expect(commands).toEqual([expect.stringContaining("node --test")]);
});

test("a long action that many steps use is refused", async () => {
  const { reasons } = await plan(withAction(Array(200).fill("true"), Array(200).fill(uses)));

  expect(reasons["ci.yml: main"]).toContain("too many jobs, steps and variables");
});
