import { renameSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { clockAhead, MINUTE } from "../support/clock.ts";
import { project, sh } from "../support/project.ts";

/** Its log says "fresh" if the build folder was gone, and "forced" if the variable was set. */
const BUILD =
  '[ -d out ] || echo fresh; echo "$FORCE"; mkdir -p out; touch out/a.o; [ ! -s fail.c ]';

function building(rebuild, options = {}) {
  const p = project({
    files: { ".gitignore": "out\n", "a.c": "1", "a.h": "1", "fail.c": "" },
    tasks: { test: { argv: ["sh", "-c", BUILD], rebuild: { incremental: ["*.c"], ...rebuild } } },
    ...options,
  });
  const run = async () => {
    await p.cli("run", "test");
    return p.read("evidence/test.log").trim();
  };
  return { p, run };
}

test("products are removed after any change but an ordinary edit of an incremental file", async () => {
  const { p, run } = building({ remove: ["out"] });
  p.write("out/stale.o", "");
  expect(await run()).toBe("fresh");

  p.write("../older.c", "older");
  await p.ok("status");
  p.write("a.c", "2");
  expect(await run()).toBe("");

  renameSync(join(p.root, "../older.c"), join(p.root, "a.c"));
  utimesSync(join(p.root, "a.c"), 1000, 1000);
  expect(await run()).toBe("fresh");

  // It may have been compiled by hand while it was changed.
  p.write("a.h", "1");
  expect(await run()).toBe("fresh");

  p.write("b.c", "");
  expect(await run()).toBe("fresh");
});

test("products are removed after a change that is in no input", async () => {
  const { p } = building({ remove: ["out"] });
  p.editRegistry(({ tasks }) => Object.assign(tasks.test, { env: ["FLAGS"], tools: ["../cc"] }));
  p.writeAll({ "out/a.o": "", ".gitignore": "out\n.env\n" });
  p.write("../cc", "1", 0o755);
  const changes = {
    "the first run": () => {},
    variable: () => Object.assign(p.env, { FLAGS: "-O2" }),
    tool: () => p.write("../cc", "2"),
    settings: () => p.write(".env", ""),
    definition: () => p.editRegistry(({ tasks }) => tasks.test.argv.push("name")),
    folder() {
      renameSync(p.root, `${p.root}-moved`);
      p.root += "-moved";
    },
  };

  for (const [name, change] of Object.entries(changes)) {
    change();
    await p.ok("run", "test");
    expect(p.read("evidence/test.log").trim(), name).toBe("fresh");
  }
});

test("a file that is put in place long after it was written is not left to the tool", async () => {
  const { p, run } = building({ remove: ["out"] });
  await p.ok("run", { env: clockAhead(-MINUTE) });
  p.write("a.c", "2");
  const sinceTheBuild = new Date(Date.now() - 10_000);
  utimesSync(p.path("a.c"), sinceTheBuild, sinceTheBuild);
  expect(await run()).toBe("fresh");
});

test("two tasks that rebuild the same products take turns", async () => {
  const argv = sh("mkdir ../busy && sleep 0.2 && rmdir ../busy");
  const rebuilding = { argv, rebuild: { remove: ["out"] } };
  const p = project({ files: { "a.c": "" }, tasks: { one: rebuilding, other: rebuilding } });
  await p.ok("run", "--jobs", "2");
});

test("a forced rebuild is repeated until one has finished", async () => {
  const { p, run } = building({ setEnv: { FORCE: "forced" } });
  p.writeAll({ "out/a.o": "", "fail.c": "x" });
  expect(await run()).toBe("forced");
  p.write("fail.c", "");
  expect(await run()).toBe("forced");
  expect(await run()).toBe("");
});

test("neither an input, a tracked file nor what lies behind a link is removed", async () => {
  const { p } = building({ remove: ["out", "*.h"] }, { git: true });
  p.write("out/a.o", "");
  const refused = async () => {
    const { code, stderr } = await p.cli("run");
    expect([code, p.has("a.h"), p.has("out/a.o")]).toEqual([2, true, true]);
    expect(stderr).toContain("would remove a.h");
  };
  await refused();
  p.editRegistry(({ tasks }) => {
    tasks.test.files = ["*.c"];
  });
  await refused();

  p.write("../elsewhere/a.o", "");
  symlinkSync("../elsewhere", join(p.root, "link"));
  p.editRegistry(({ tasks }) => {
    tasks.test.rebuild.remove = ["*/a.o"];
  });
  await p.ok("run");
  expect(p.has("../elsewhere/a.o")).toBe(true);
});

test("installed packages lose a file only to a pattern that names node_modules", async () => {
  const { p } = building({ remove: ["**/*.o", "node_modules/addon/build"] });
  const kept = [
    "node_modules/a/a.o",
    "node_modules/addon/a.o",
    "node_modules/@scope/a/a.o",
    "node_modules/.pnpm/a@1/a.o",
    "app/node_modules/a/a.o",
  ];
  const removed = ["node_modules/.cache/a/a.o", "node_modules/addon/build/a", "app/a.o"];
  p.write(".gitignore", "out\nnode_modules\n*.o\n");
  for (const path of [...kept, ...removed]) p.write(path, "");

  await p.ok("run");

  expect([...kept, ...removed].filter((path) => p.has(path))).toEqual(kept);
});

test("a source that was edited during a build that was cut short is not left to the tool", async () => {
  // Like a compiler that has read a.c, and writes its object only after the edit.
  const cutShort = '[ -z "$EDIT" ] || { echo 2 > a.c; touch out/a.o; kill -TERM $$; }';
  const { p, run } = building({ remove: ["out"] });
  p.editRegistry(({ tasks }) => {
    tasks.test.argv[2] = `${cutShort}; ${BUILD}`;
  });
  expect(await run()).toBe("fresh");
  await p.cli("run", "test", { env: { EDIT: "1" } });
  expect(await run()).toBe("fresh");
  expect(await run()).toBe("");
});
