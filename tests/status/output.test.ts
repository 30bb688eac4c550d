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

test("reading a project that has never run creates nothing in it", async () => {
  const p = project({ tasks: { t: ["true"] }, files: { a: "" } });

  for (const command of ["status", "verify", "history"]) await p.cli(command);

  expect(p.has("evidence") || p.has("state.json")).toBe(false);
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
