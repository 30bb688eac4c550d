import { expect, test } from "vitest";
import { project } from "../support/project.ts";

const REGISTRY = "checks/registry.json";

test("a removed task stays away, under any name, until it is added again", async () => {
  const p = project({
    files: { "package.json": JSON.stringify({ scripts: { test: "a", lint: "b" } }) },
    tasks: { unit: ["npm", "test"] },
  });
  await p.ok("init");
  p.editRegistry((registry) => {
    registry.profiles = { quick: ["lint", "unit"] };
  });
  p.write("checks/unit.md", "Ask the database team first.\n");

  expect((await p.ok("remove", "lint", "--json")).json).toMatchObject({
    profiles: ["quick"],
    guide: { removed: true },
  });
  expect((await p.ok("remove", "unit")).stdout).toContain("Kept its guide");
  expect([p.has("checks/lint.md"), p.has("checks/unit.md")]).toEqual([false, true]);

  const { added, skipped } = (await p.ok("init", "--json")).json;
  expect([added, skipped.map(({ reason }) => reason)]).toEqual([
    [],
    ["it was removed", "it was removed"],
  ]);

  await p.ok("add", "lint", "--", "true");
  const { removed, profiles } = JSON.parse(p.read(REGISTRY));
  expect([removed, profiles]).toEqual([{ unit: ["npm", "test"] }, { quick: [] }]);
});

test("a task that another needs is not removed, and the advice leads on", async () => {
  const p = project({ tasks: { build: ["x"], test: { argv: ["y"], needs: ["build"] } } });
  const before = p.read(REGISTRY);

  const { code, stderr } = await p.cli("remove", "build");
  expect([code, p.read(REGISTRY)]).toEqual([2, before]);

  await p.ok(.../checkpoint (remove \w+)/.exec(stderr)[1].split(" "));
  await p.ok("remove", "build");
  expect(JSON.parse(p.read(REGISTRY)).tasks).toEqual({});
});

test("several tasks are removed together, or not at all", async () => {
  const tasks = { build: ["x"], test: { argv: ["y"], needs: ["build"] }, lint: ["z"] };
  const p = project({ tasks, profiles: { quick: ["lint", "test"] } });
  const before = p.read(REGISTRY);

  for (const second of ["build", "unknown"]) {
    expect([(await p.cli("remove", "lint", second)).code, p.read(REGISTRY)]).toEqual([2, before]);
  }

  expect((await p.ok("remove", "build", "test", "build", "--json")).json.tasks).toEqual([
    { task: "build", profiles: [], guide: null },
    { task: "test", profiles: ["quick"], guide: null },
  ]);
  expect(JSON.parse(p.read(REGISTRY))).toEqual({
    tasks: { lint: ["z"] },
    profiles: { quick: ["lint"] },
    removed: { build: ["x"], test: ["y"] },
  });
});

test("add --min-tests sets a floor, and --force keeps what the task expects", async () => {
  const p = project({
    files: { a: "" },
    tasks: { test: { argv: ["x"], expect: { forbid: "FIXME", minTests: 2 } } },
  });

  const { stdout } = await p.ok("add", "test", "--force", "--", "false");
  expect(stdout).toContain('It expects: forbid ["FIXME"], minTests 2.');

  await p.ok("add", "test", "--force", "--min-tests", "5", "--", "true");
  expect(JSON.parse(p.read(REGISTRY)).tasks.test.expect).toEqual({ forbid: "FIXME", minTests: 5 });
  expect((await p.cli("run")).code).toBe(1);
});

test("a failure points to a guide only once someone has written in it", async () => {
  const p = project({ files: { a: "" }, tasks: { build: ["true"] } });
  await p.ok("add", "test", "--env", "A", "--env", "B", "--needs", "build", "--", "false");
  const template = p.read("checks/test.md");

  p.write(
    "checks/test.md",
    template.replace("grants no\n", "grants\nno ").replaceAll("\n", "\r\n"),
  );
  expect((await p.cli("run")).stdout).not.toContain("checks/test.md");

  p.write("checks/test.md", `${template}3. Is the database up?\n`);
  expect((await p.cli("status")).stdout).toContain("guide: checks/test.md");
});
