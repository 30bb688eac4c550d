import { openSync, renameSync } from "node:fs";
import { expect, test } from "vitest";
import { npmInstall } from "../environment/support.ts";
import { project, sh } from "../support/project.ts";
import { PUPPET, puppets } from "../support/puppet.ts";

const PATIENTLY = { timeout: 25_000, interval: 20 };

/** Starts a watcher. `said(text)` waits for it to print that, after what the last call has found. */
function watching(p, ...args) {
  const watcher = p.start("run", "--watch", ...args);
  let unread = "";
  watcher.child.stdout.on("data", (chunk) => {
    unread += chunk;
  });
  const said = async (text) => {
    await expect.poll(() => unread, PATIENTLY).toContain(text);
    unread = unread.slice(unread.indexOf(text) + text.length);
  };
  return { ...watcher, said };
}

const HOLDS = "\nVERIFIED";
/** A check that counts its launches outside the project. */
const counted = (name, script = "") => sh(`echo ${name} >> "$HOME/launches"; ${script}`);
const launchesIn = (p) => p.at(p.home).read("launches").trim().split("\n");
const statusesOf = async (p) =>
  (await p.ok("history", "--json")).json.entries.map(({ status }) => status);

test("it runs only what an edit makes due, and a failure once", async () => {
  const p = project({
    tasks: {
      code: { argv: counted("code", "! grep -r bug src"), files: ["src"] },
      docs: { argv: counted("docs"), files: ["docs"] },
    },
    files: { "src/a": "", "docs/a": "" },
  });
  const watcher = watching(p);
  await watcher.said(HOLDS);

  p.write("src/new/deep/b", "bug");
  await watcher.said("NOT VERIFIED");
  p.write("docs/a", "more");
  await watcher.said("docs  passed in");
  await watcher.said("NOT VERIFIED");
  p.write("src/new/deep/b", "fixed");
  await watcher.said(HOLDS);

  watcher.kill("SIGINT");
  expect(await watcher.done).toMatchObject({ code: 130, stderr: "" });
  expect(launchesIn(p)).toEqual(["code", "docs", "code", "docs", "code"]);
});

test.each([[[]], [["--clean"]]])(
  "with %j, an edit ends the run that it overtakes, and leaves no failure",
  async (flags) => {
    const p = project({ tasks: { t: PUPPET }, files: { a: "1" } });
    const checks = await puppets(p);
    const watcher = watching(p, ...flags);
    const overtaken = await checks.next();
    await overtaken.trap("SIGTERM", 1);

    p.write("a", "2");

    await overtaken.gone;
    await watcher.said("interrupted by an edit");
    const gate = p.start("verify", "--wait");
    (await checks.next()).exit(0);
    expect((await gate.done).code).toBe(0);
    expect(await statusesOf(p)).toEqual(["passed", "unverified"]);
  },
);

test("a check that fails on an edit before the watcher can end it leaves no failure either", async () => {
  const p = project({
    tasks: { t: sh("grep -q edited a || { echo edited > a; exit 1; }") },
    files: { a: "" },
  });

  await watching(p).said(HOLDS);

  expect(await statusesOf(p)).toEqual(["passed", "unverified"]);
});

test("a check that always writes among its inputs and fails is shown as failed in the end", async () => {
  const p = project({ tasks: { t: sh("echo x >> a; exit 3") }, files: { a: "" } });

  await watching(p).said("t waits for the next edit");

  expect(p.record("t")).toMatchObject({ result: "failed", exitCode: 3 });
});

test("an edit to one check's inputs does not end another that runs beside it", async () => {
  const tasks = {
    a: { argv: [...PUPPET, "a"], files: ["a"] },
    b: { argv: [...PUPPET, "b"], files: ["b"] },
  };
  const p = project({ tasks, files: { a: "", b: "" } });
  const checks = await puppets(p);
  const watcher = watching(p, "--jobs", "2");
  const started = [await checks.next(), await checks.next()];
  const [a, b] = started.sort((x, y) => x.args[0].localeCompare(y.args[0]));

  p.write("a", "edited");

  await a.gone;
  b.exit(0);
  (await checks.next()).exit(0);
  await watcher.said(HOLDS);
  expect(checks.launches).toBe(3);
});

test("it survives a broken registry, and runs what the mended one adds", async () => {
  const p = project({ tasks: { old: counted("old") }, files: { a: "" } });
  const watcher = watching(p);
  await watcher.said(HOLDS);

  p.write("checks/registry.json", "{ oops");
  await watcher.said("error: checks/registry.json");
  p.register({ tasks: { old: counted("old"), added: counted("added") } });

  await watcher.said("VERIFIED: 2 of 2");
  expect(launchesIn(p)).toEqual(["old", "added"]);
});

test.each([
  ["one file", "echo x >> out", "out"],
  ["a new file each time", "touch tmp/$$", "tmp/"],
])(
  "it stops rerunning a check that writes %s among its inputs, until an edit",
  async (_, script, path) => {
    const p = project({ tasks: { t: counted("t", script) }, files: { a: "", "tmp/a": "" } });
    const watcher = watching(p);

    await watcher.said(`t waits for the next edit: ${path} changed during each of its last runs.`);
    expect(launchesIn(p)).toHaveLength(4);

    p.editRegistry(({ tasks }) =>
      Object.assign(tasks, { t: { argv: tasks.t, outputs: ["out", "tmp"] } }),
    );
    await watcher.said(HOLDS);
    expect(launchesIn(p)).toHaveLength(5);
  },
);

test("it builds what a task needs, and starts no dependent of a failure", async () => {
  const tasks = {
    build: { argv: counted("build", "grep -v bug a > out"), files: ["a"], outputs: ["out"] },
    test: { argv: counted("test"), files: ["b"], needs: ["build"] },
  };
  const p = project({ tasks, files: { a: "bug", b: "" } });
  const watcher = watching(p, "test");
  await watcher.said("NOT VERIFIED");

  p.write("b", "edited");
  await p.cli("verify", "--wait");
  p.write("a", "fixed");

  await watcher.said(HOLDS);
  expect(launchesIn(p)).toEqual(["build", "build", "test"]);
});

test("it gives way to a run from elsewhere, and accepts that run's failure", async () => {
  const p = project({ tasks: { t: PUPPET }, files: { a: "" } });
  const checks = await puppets(p);
  const watcher = watching(p);
  const own = await checks.next();

  const other = p.start("run", "t");

  await own.gone;
  await watcher.said("Leaving t to another run");
  (await checks.next()).exit(3);
  expect((await other.done).code).toBe(3);
  await watcher.said("failed  exit 3");
  await watcher.said("Watching for changes");
  expect(checks.launches).toBe(2);
});

test("--cancel ends its run but not the watch, which goes on at the next edit", async () => {
  const p = project({ tasks: { t: PUPPET }, files: { a: "" } });
  const checks = await puppets(p);
  const watcher = watching(p);
  await checks.next();

  await p.ok("run", "--cancel");

  await watcher.said("The run was cancelled");
  p.write("a", "edited");
  (await checks.next()).exit(0);
  await watcher.said(HOLDS);
});

test("an ignored settings file counts as an edit", async () => {
  const files = { a: "", ".gitignore": "/state.json*\n/evidence/\n.env\n", ".env": "MODE=bad" };
  const p = project({ tasks: { t: sh("grep -q good .env") }, files, git: true });
  const watcher = watching(p);
  await watcher.said("NOT VERIFIED");

  p.write(".env", "MODE=good");

  await watcher.said(HOLDS);
});

test("an ignored file that the task names counts as an edit", async () => {
  const files = { ".gitignore": "/state.json*\n/evidence/\nlocal.txt\n", "local.txt": "bad" };
  const t = { argv: sh("grep -q good local.txt"), files: [".", "local.txt"] };
  const p = project({ tasks: { t }, files, git: true });
  const watcher = watching(p);
  await watcher.said("Watching for changes");

  p.write("local.txt", "good");

  await watcher.said(HOLDS);
});

test("an install counts as an edit", async () => {
  const files = { ".gitignore": "/state.json*\n/evidence/\nnode_modules\n", "package.json": "{}" };
  const t = ["node", "-e", 'process.exit(require("dep/package.json").version === "2.0.0" ? 0 : 1)'];
  const p = project({ tasks: { t }, files, git: true });
  npmInstall(p, { dep: "1.0.0" });
  const watcher = watching(p);
  await watcher.said("Watching for changes");

  // In place, so that nothing changes in the project's own folder.
  for (const file of ["node_modules/dep/package.json", "node_modules/.package-lock.json"])
    p.write(file, p.read(file).replace("1.0.0", "2.0.0"));

  await watcher.said(HOLDS);
});

test("it refuses to print into one of its inputs", async () => {
  const p = project({ tasks: { t: ["true"] } });
  const stdio = ["ignore", openSync(p.path("watch.log"), "w"), "pipe"];

  const { code, stderr } = await p.cli("run", "--watch", { stdio });

  expect([code, stderr]).toEqual([2, expect.stringContaining("watch.log, which is an input")]);
});

test("it ends when the project is gone, and does not make its folder again", async () => {
  const p = project({ tasks: { t: ["true"] }, files: { a: "" } });
  const watcher = watching(p);
  await watcher.said("Watching for changes");

  renameSync(p.root, `${p.root}-moved`);

  expect((await watcher.done).code).toBe(2);
  expect(p.has(".")).toBe(false);
});
