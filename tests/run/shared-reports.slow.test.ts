import { expect, test } from "vitest";
import { newOwner } from "../../src/store/owner.ts";
import { audited, canTrace } from "../audit/support.ts";
import { project, sh } from "../support/project.ts";

const WRITE = `echo '<testsuite><testcase name="adds"/></testsuite>' >out/unit.xml`;
const HOLD = "echo holding; until test -e ../go; do sleep 0.05; done";

function sharing(first, second) {
  const task = (script) => ({ argv: sh(script), expect: { junit: "out/*.xml" } });
  return project({
    tasks: { first: task(first), second: task(second), unrelated: ["true"] },
    files: { "out/keep": "" },
  });
}

async function holding(p) {
  const runner = p.start("run", "first");
  await runner.printed("\nholding\n");
  return runner;
}

test("a task does not count a report that another command's task writes meanwhile", async () => {
  const p = sharing(HOLD, WRITE);
  const idle = await holding(p);
  const writer = p.start("run", "second");
  await writer.printed("waiting for first");
  await p.ok("run", "unrelated");

  p.write("../go", "");
  await Promise.all([idle.done, writer.done]);

  expect(await p.verdict("first")).toBe("unverified report-missing");
  expect(await p.verdict("second")).toBe("passed");
});

test.skipIf(!canTrace)("nor one that an audit would write meanwhile", async () => {
  const p = sharing(HOLD, WRITE);
  const idle = await holding(p);

  const audit = await audited(p, "second");
  p.write("../go", "");
  await idle.done;

  expect(await p.verdict("first")).toBe("unverified report-missing");
  expect(audit).toMatchObject({ code: 1, refusal: { code: "already-running" } });
  expect(audit.refusal.message).toMatch(/with first, .*try again/);
  await p.ok("audit", "second");
});

test("two that start together both get their turn", async () => {
  const p = sharing(WRITE, WRITE);

  await Promise.all([p.ok("run", "first"), p.ok("run", "second")]);

  expect([await p.verdict("first"), await p.verdict("second")]).toEqual(["passed", "passed"]);
});

test("stopping the wait leaves the task as it was", async () => {
  const p = sharing(HOLD, WRITE);
  await p.ok("run", "second");
  const idle = await holding(p);
  const writer = p.start("run", "second");
  await writer.printed("waiting for first");

  writer.kill("SIGINT");

  expect((await writer.done).code).toBe(130);
  expect(await p.verdict("second")).toBe("passed");
  p.write("../go", "");
  await idle.done;
});

test("a rival that cannot be seen from here is named, and not waited for", async () => {
  const p = sharing(WRITE, WRITE);
  await p.ok("run", "unrelated");
  const elsewhere = { ...newOwner(), host: "gone-container" };
  p.write("evidence/.local/locks/first/owner.json", JSON.stringify(elsewhere));

  const refused = await p.cli("run", "second");

  expect(refused.code).toBe(1);
  expect(refused.stdout).toMatch(/with first, .*gone-container.*checkpoint repair --unlock/);
  await p.ok("repair", "--unlock");
  await p.ok("run", "second");
});
