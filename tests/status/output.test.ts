import { expect, test } from "vitest";
import { project, sh } from "../support/project.ts";

async function mixedProject() {
  const p = project({
    tasks: {
      lint: { argv: ["true"], files: ["style"] },
      regression: { argv: ["true"], files: ["src"] },
      e2e: { argv: sh("exit 7"), files: ["style"] },
      docs: { argv: ["true"], required: false },
    },
    files: { style: "", "src/order.ts": "" },
    git: true,
  });
  await p.cli("run");
  p.write("src/order.ts", "edited");
  return p;
}

test("status tells the story of each task, and ends with the verdict", async () => {
  const p = await mixedProject();

  const { stdout } = await p.ok("status");

  expect(stdout.replace(/\d+ms|[\d.]+s$/m, "1s")).toBe(`checkpoint  ~/project  (main)

  ✓ lint             passed   just now    1s
  ● regression       pending  src/order.ts changed since it passed
  ✗ e2e              failed   exit 7
                              → checkpoint log e2e
  ● docs (optional)  pending  has not run yet

NOT VERIFIED: 1 of 3 required checks hold. Next: checkpoint run
`);
});

test("verify opens for what is demanded, and only if there is something", async () => {
  const p = await mixedProject();

  expect(await p.cli("verify")).toMatchObject({ code: 1, stderr: "" });
  expect(await p.cli("verify", "lint")).toMatchObject({
    code: 0,
    lastLine: "VERIFIED: the named check holds.",
  });
  expect((await p.cli("verify", "lint", "docs")).code).toBe(1);
  p.register({ tasks: {} });
  expect(await p.cli("verify", "--json")).toMatchObject({
    code: 1,
    json: { ok: false, tasks: [] },
  });
});

test("colour is off on a pipe and under NO_COLOR, and on when asked for", async () => {
  const p = project({ tasks: { t: ["true"] }, files: { a: "" } });
  const isColoured = async (...args) => (await p.ok("status", ...args)).stdout.includes("\x1b[");

  expect(await isColoured()).toBe(false);
  expect(await isColoured("--color")).toBe(true);
  expect(await isColoured({ env: { FORCE_COLOR: "1" } })).toBe(true);
  expect(await isColoured({ env: { FORCE_COLOR: "1", NO_COLOR: "1" } })).toBe(false);
});

test("a stale dependent tells of one edit once, and in full when asked", async () => {
  const p = project({
    tasks: {
      build: { argv: ["true"], files: ["src"] },
      unit: { argv: ["true"], files: ["src"], needs: ["build"] },
      pack: { argv: ["true"], files: ["spec"], needs: ["build"] },
    },
    files: { src: "", spec: "" },
  });
  await p.ok("run");
  p.write("src", "edited");

  expect((await p.ok("status")).stdout).toContain(`
  ● unit   pending  src changed since it passed
                    needs build (pending)
  ● pack   pending  needs build (pending)
`);
  expect((await p.ok("status", "--verbose")).stdout).toContain("prerequisite build changed");
  const { tasks } = (await p.ok("status", "--json")).json;
  expect(tasks[1].reasons).toHaveLength(3);

  await p.ok("run", "build");
  expect((await p.ok("status")).stdout).toContain("pack   pending  prerequisite build changed");
});

test("where only failures are left, the last line asks for a fix and not for a rerun", async () => {
  const p = project({
    tasks: {
      build: sh("no-such-compiler"),
      unit: { argv: ["true"], needs: ["build"] },
      pack: { argv: ["true"], needs: ["unit"] },
    },
    files: { a: "" },
  });

  const { stdout, lastLine } = await p.cli("run");

  expect(stdout).toContain("Are the dependencies installed?");
  expect(lastLine).toMatch(/^NOT VERIFIED: 0 of 3 .* After a fix: checkpoint run$/);
  expect((await p.ok("status", "build")).lastLine).toBe(
    "NOT VERIFIED: the named check does not hold. After a fix: checkpoint run build",
  );
});

test("a single pass is told once, with or without --quiet", async () => {
  const p = project({ tasks: { t: ["true"] }, files: { a: "" } });

  for (const flags of [[], ["--quiet"]]) {
    expect((await p.ok("run", "t", ...flags)).stdout.match(/✓ t {2}passed/g)).toHaveLength(1);
  }
});

test("a chain that was built for other files is refused in one sentence", async () => {
  const p = project({
    tasks: {
      configure: ["true"],
      build: { argv: ["true"], needs: ["configure"] },
      unit: { argv: ["true"], needs: ["build"] },
    },
    files: { a: "old" },
  });
  await p.ok("run");
  p.write("a", "new");
  await p.ok("run");
  p.write("a", "old");

  expect((await p.cli("run", "unit")).stdout).toContain(`
- unit  NOT_READY: configure and build passed, but must run again to build in this checkout

NOT PASSED: the check did not start. Next: checkpoint run unit --with-needs
`);
});

test("a long list of failing tests counts those that it leaves out", async () => {
  const tap = "echo 1..6; for n in 1 2 3 4 5 6; do echo not ok $n - t$n; done; exit 1";
  const p = project({ tasks: { t: { argv: sh(tap), expect: { tap: true } } }, files: { a: "" } });

  expect((await p.cli("run")).stdout).toMatch(/t3\n +and 3 more\n/);
  expect((await p.ok("status", "t")).stdout).toMatch(/t5\n +and 1 more\n/);
});

test("log without a name prints the failure, or the run that is asked for", async () => {
  const p = project({
    tasks: { bad: sh("echo broken; exit 1"), good: sh("echo fine") },
    files: { a: "" },
  });
  const { tasks } = (await p.cli("run", "--json")).json;

  expect(await p.cli("log")).toMatchObject({ stdout: "broken\n", stderr: "The log of bad:\n" });
  expect((await p.cli("log", "--run", tasks[1].run.runId.slice(-8))).stdout).toBe("fine\n");
});
