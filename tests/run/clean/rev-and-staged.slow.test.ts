import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openProject } from "../../../src/index.ts";
import { connect } from "../../agents/stand-in.ts";
import { sh } from "../../support/project.ts";
import { PUPPET, puppets } from "../../support/puppet.ts";
import { adviceOf, cleanProject } from "./support.ts";

const tasks = { t: ["grep", "-q", "good", "a"] };

test("--staged checks a partial commit, and touches neither files, index nor refs", async () => {
  const p = cleanProject({ git: true, files: { a: "old" }, tasks });
  p.write("a", "good");
  p.git("add", "a");
  p.writeAll({ a: "half done", untracked: "" });
  const snapshot = () => [readFileSync(p.path(".git/index")), p.git("for-each-ref"), p.read("a")];
  const before = snapshot();

  const { json } = await p.cli(...adviceOf(await p.cli("verify", "--staged", "--json")), "--json");
  expect([json.judged, p.record("t").copiedFrom]).toEqual([{ kind: "index" }, "index"]);
  await p.ok("verify", "--staged", "--clean");
  expect(snapshot()).toEqual(before);
  expect([await p.verdict("t"), p.scratchFolders()]).toEqual(["pending never-run", []]);
});

test("--rev takes the commit's registry and git's version from the commit", async () => {
  const p = cleanProject({ git: true, files: { a: "" }, tasks: { old: sh("git rev-parse HEAD") } });
  const commit = p.git("rev-parse", "HEAD");
  p.write("checks/registry.json", "broken");
  p.commit();
  await p.ok("run", "--rev", "HEAD~");
  expect([p.read("evidence/old.log"), p.record("old").git]).toEqual([
    `${commit}\n`,
    { commit, branch: null },
  ]);
  await p.ok("verify", "--rev", commit);
});

test("failures of other commits leave the working tree's verdict, however many they are", async () => {
  const p = cleanProject({ git: true, files: { a: "bad" }, tasks, keepRuns: 1 });
  p.write("a", "good");
  const failed = await p.cli("run", "--rev", "HEAD");
  expect([failed.code, await p.verdict("t")]).toEqual([1, "pending never-run"]);
  await p.ok("run");
  for (const _ of [1, 2]) await p.cli("run", "--rev", "HEAD");
  await p.ok("verify");
});

test("a commit's run is not the working tree's while it runs, or when it is killed", async () => {
  const p = cleanProject({ git: true, files: { a: "1" }, tasks: { t: PUPPET } });
  const checks = await puppets(p);
  p.write("a", "2");
  const first = p.start("run");
  (await checks.next()).exit(0);
  await first.done;

  const running = p.start("run", "--rev", "HEAD");
  await checks.next();
  expect(await p.verdict("t")).toBe("passed");
  expect((await p.cli("run", "t", "--clean")).stdout).toContain("held by process");
  running.kill("SIGKILL");
  await running.done;
  expect(await p.verdict("t")).toBe("passed");
});

test("the advice works in a sparse checkout, and with a filter that loses lines", async () => {
  const p = cleanProject({
    git: true,
    files: { "src/x/f": "", "src/y/f": "" },
    tasks: { t: { argv: ["ls", "src/x/f"], files: ["src"] } },
  });
  p.git("config", "filter.strip.clean", "sed /OUT/d");
  p.writeAll({ ".gitattributes": "*.nb filter=strip\n", "src/x/n.nb": "x\nOUT\n" });
  p.commit();
  p.git("sparse-checkout", "set", "checks", "src/x");
  await p.ok("run");
  await p.ok(...adviceOf(await p.cli("verify", "--rev", "HEAD", "--json")));
  await p.ok("verify", "--rev", "HEAD");
  await p.ok("verify", "--staged");
});

test("the library and MCP take the same choices", async () => {
  const p = cleanProject({
    git: true,
    files: { a: "good" },
    tasks: { ...tasks, deploy: ["true"] },
  });
  p.editRegistry((registry) =>
    Object.assign(registry.tasks, { deploy: { argv: ["true"], manual: true } }),
  );
  const library = openProject(p.root, { env: p.env });
  expect((await library.run({ tasks: ["t"], rev: "HEAD" })).tasks[0].run.clean).toBe(true);
  expect((await library.verify({ tasks: ["t"], clean: true })).ok).toBe(true);

  const { call } = await connect(p);
  expect((await call("run", { tasks: ["t"], clean: true })).json.tasks[0].run.clean).toBe(true);
  const { json } = await call("run", { tasks: ["deploy"], rev: "HEAD" });
  expect(json.tasks[0].refusal.code).toBe("manual");
});
