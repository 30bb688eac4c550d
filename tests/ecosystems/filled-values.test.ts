import { expect, test } from "vitest";
import { plan, scripts, workflow } from "./plan.ts";

const reference = (name) => `\${{ ${name} }}`;
const planOf = (steps, job) => plan({ ...scripts({}), ...workflow(steps, job) });

test("a value may be a whole script", async () => {
  const script = `${"echo set up\n".repeat(300)}node --test`;

  const { commands } = await planOf([reference("matrix.script")], {
    strategy: { matrix: { script: [script] } },
  });

  expect(commands).toEqual([expect.stringContaining("node --test")]);
});

test.each([reference("env.A"), "$A"])("%s is not filled in without end", async (use) => {
  const after = (uses) =>
    planOf([`${`echo ${use}\n`.repeat(uses)}node --test ${use}`], { env: { A: "a".repeat(1500) } });

  expect((await after(2)).commands).toEqual([expect.stringContaining("node --test aaa")]);
  const { commands, reasons } = await after(50);
  expect(commands).toEqual([]);
  expect(Object.values(reasons)).toContain("it needs a shell, or values that only CI has");
});
