import { expect, test } from "vitest";
import { sh } from "../../support/project.ts";
import { PUPPET, puppets } from "../../support/puppet.ts";
import { adviceOf, cleanProject } from "./support.ts";

const IGNORES = "/state.json*\n/evidence/\n/local\n";

test("a clean failure stands until a clean pass, is not flaky, and points to audit", async () => {
  const p = cleanProject({
    git: true,
    files: { ".gitignore": IGNORES },
    tasks: { t: sh('test -e local || test "$MENDED"') },
  });
  p.write("local", "");
  expect((await p.cli("run", "--clean")).code).toBe(1);
  const rerun = await p.cli("run", "--json");
  expect(p.record("t").status).toBe("passed");
  expect([rerun.code, rerun.json.findings]).toEqual([1, []]);
  expect(rerun.json.tasks[0]).toMatchObject({
    status: "failed",
    reasons: [{ code: "exit-code", hint: expect.stringContaining("checkpoint audit t") }],
  });

  // It travels as a clean failure, too.
  p.git("init", "-q", "--bare", "../remote");
  await p.cli("push", "../remote");
  p.git("clone", "-q", ".", "../other");
  const other = p.at(p.path("../other"));
  await other.cli("pull", "../remote");
  expect(await other.verdict("t")).toBe("failed exit-code");

  await p.ok(...adviceOf(rerun), { env: { MENDED: "1" } });
  expect(await p.verdict("t")).toBe("passed");
});

test("verify --clean counts only clean passes, even after a later pass in the working tree", async () => {
  const p = cleanProject({ files: { a: "" }, tasks: { one: ["true"], two: ["true"] } });
  await p.ok("run");
  const refused = await p.cli("verify", "--clean", "--json");
  expect(refused.json.tasks[0]).toMatchObject({
    status: "pending",
    reasons: [{ code: "not-clean" }],
  });
  expect(refused.json.next).toBe("checkpoint run --clean");
  await p.ok(...adviceOf(refused));
  await p.ok("run", "--all");
  await p.ok("verify", "--clean");
  expect((await p.ok("run", "--clean")).lastLine).toContain("Nothing was due");
});

test("the key makes every run clean, also of what needs the task, and dropping it is weakened", async () => {
  const tasks = {
    build: { argv: sh("touch local") },
    t: { argv: sh("test -e local"), needs: ["build"] },
  };
  const p = cleanProject({ git: true, files: { ".gitignore": IGNORES }, tasks });
  await p.ok("run", "build");
  p.remove("local");
  p.editRegistry((registry) => Object.assign(registry.tasks.build, { clean: true }));
  p.commit();
  expect(await p.verdict("build")).toBe("pending not-clean");
  await p.ok("run");
  expect([p.record("build").clean, p.record("t").clean, p.has("local")]).toEqual([
    true,
    true,
    false,
  ]);

  p.register({ tasks });
  const { json } = await p.cli("verify", "--base", "HEAD", "--json");
  expect(json.findings).toMatchObject([{ code: "weakened", task: "build" }]);
});

test("a clean run leaves what is built here ready for a dependent", async () => {
  const p = cleanProject({
    git: true,
    files: { ".gitignore": IGNORES },
    tasks: {
      build: { argv: sh("pwd > local"), outputs: ["local"] },
      t: { argv: ["cat", "local"], needs: ["build"] },
    },
  });
  await p.ok("run");
  await p.ok("run", "build", "--clean");
  expect([await p.verdict("t"), p.read("local")]).toEqual(["passed", `${p.root}\n`]);
  await p.ok("run", "t");
  await p.ok("run", "t", "--clean");
  await p.ok("verify");
});

test("a prerequisite's pass in the copy does not hide its failure in the working tree", async () => {
  const p = cleanProject({
    files: { ".gitignore": IGNORES, local: "" },
    tasks: { build: sh("test ! -e local"), t: { argv: ["true"], needs: ["build"], clean: true } },
  });
  const { code, json } = await p.cli("run", "--json");
  expect([code, json.tasks.map(({ status }) => status)]).toEqual([1, ["failed", "passed"]]);
});

test("the advice names a manual prerequisite, which has to run in the copy too", async () => {
  const p = cleanProject({
    files: { a: "" },
    tasks: { seed: { argv: ["true"], manual: true }, t: { argv: ["true"], needs: ["seed"] } },
  });
  await p.ok("run", "seed", "t");
  const refused = await p.cli("run", "t", "--clean", "--json");
  expect(refused.json.next).toBe("checkpoint run seed t --clean");
  await p.ok(...adviceOf(refused));
});

test("a timeout ends a clean run, and --keep alone is refused", async () => {
  const p = cleanProject({ files: { a: "" }, tasks: { t: ["sleep", "30"] } });
  expect((await p.cli("run", "--clean", "--timeout", "50ms")).code).toBe(124);
  expect([(await p.cli("run", "--keep")).code, p.scratchFolders()]).toEqual([2, []]);
});

test("a rerun in the working tree lifts no clean failure, even in another environment", async () => {
  const p = cleanProject({
    git: true,
    files: { ".gitignore": `${IGNORES}.env\n` },
    tasks: { t: sh("test -e local") },
  });
  p.write("local", "");
  await p.cli("run", "--clean");
  p.write(".env", "# A comment");
  const rerun = await p.cli("run", "--json");
  expect([rerun.code, rerun.json.next]).toEqual([1, expect.stringContaining("--clean")]);
});

test("a run of the index that is cut short leaves the working tree its pass", async () => {
  const p = cleanProject({ git: true, tasks: { t: PUPPET } });
  const checks = await puppets(p);
  const first = p.cli("run");
  await (await checks.next()).exit(0);
  await first;
  const staged = p.start("run", "--staged");
  await checks.next();
  staged.child.kill("SIGINT");
  await staged.done;
  expect(await p.verdict("t")).toBe("passed");
});

test.each([
  ["the other runner", ["--rev", "HEAD"], []],
  ["it alone", [], ["--clean"]],
])("--wait runs the task after all if %s works in a copy", async (_who, others, own) => {
  const p = cleanProject({ git: true, files: { a: "" }, tasks: { t: PUPPET } });
  const checks = await puppets(p);
  p.write("a", "edited");
  const other = p.cli("run", ...others);
  const first = await checks.next();
  const waiting = p.start("run", "t", "--wait", ...own);
  await waiting.printed("aiting");
  await first.exit(0);
  await other;
  const second = await Promise.race([checks.next(), waiting.done]);
  await second.exit?.(0);
  expect([(await waiting.done).code, checks.launches]).toEqual([0, 2]);
});
