import { execFileSync } from "node:child_process";
import { readFileSync, renameSync, truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "../support/project.ts";
import { PUPPET, puppets } from "../support/puppet.ts";
import { FAILING, FICKLE, latestRun, problemsOf, REF, team } from "./team.ts";

const outcomes = (runs) => runs.map(({ task, outcome }) => `${task} ${outcome}`);

test("only today's runs travel, failures too, in the documented layout", async () => {
  const { author, remote, clone, filesOnRef } = team({ tasks: { t: FICKLE } });
  await author.ok("run");
  author.write("a.txt", "b\n");
  await author.ok("run");
  const pass = latestRun(author, "evidence/runs/t");
  await author.cli("run", "t", FAILING);

  const dry = await author.ok("push", "--dry-run");
  expect(dry.stdout).toBe(
    "  t  1 passed, 1 failed\n" +
      "Whoever can read origin can read the logs pushed to it.\n" +
      "Would push 2 runs to origin.\n",
  );
  expect(remote.git("for-each-ref", REF)).toBe("");

  await author.ok("push");
  expect(filesOnRef().filter((path) => path.includes(pass.runId))).toEqual([
    expect.stringMatching(/^v1\/%2F\/runs\/t\/\d+-\w{8}\.\d{4}-\d\d-\d\d\.pushed$/),
    ...[pass.record, pass.log, pass.manifest]
      .map((path) => path.replace("evidence", "v1/%2F"))
      .sort(),
  ]);
  expect((await author.ok("push", "--json")).json).toMatchObject({ sent: [], alreadyThere: 2 });

  const other = clone("other");
  other.write("a.txt", "b\n");
  await other.ok("pull");
  expect(await other.verdict("t")).toBe("failed exit-code");
});

test("a pass never travels without what ended it", async () => {
  const tasks = { loud: FICKLE, torn: FICKLE, spoilt: FICKLE, erased: FICKLE, stopped: PUPPET };
  const { author, clone } = team({ tasks });
  const checks = await puppets(author);
  const first = author.start("run");
  (await checks.next()).exit(0);
  await first.done;

  await author.cli("run", "loud", "torn", "erased", FAILING);
  await author.ok("run", "spoilt");
  truncateSync(author.path(latestRun(author, "evidence/runs/loud").log), 50_000_001);
  truncateSync(author.path(latestRun(author, "evidence/runs/torn").record), 20);
  author.write(latestRun(author, "evidence/runs/spoilt").log, "edited");
  author.remove(latestRun(author, "evidence/runs/erased").record);
  const second = author.start("run", "stopped");
  await checks.next();
  second.kill("SIGINT");
  await second.done;

  const pushed = await author.ok("push", "--json");
  expect(outcomes(pushed.json.sent)).toEqual(["loud passed", "loud failed", "torn failed"]);
  expect(problemsOf(pushed)).toEqual([
    "loud too-large",
    "torn damaged",
    "torn overruled",
    "spoilt damaged",
    "spoilt overruled",
    "erased overruled",
    "stopped overruled",
  ]);
  expect(pushed.json.problems[0].message).toBe(
    "only its outcome is shared, because it takes 51 MB, and 50 MB is the most",
  );

  const other = clone("other");
  await other.ok("pull");
  const { json } = await other.ok("status", "--json");
  expect(json.tasks.map(({ status }) => status)).toEqual(["failed", ...Array(4).fill("pending")]);
});

test("whoever loses a race pushes again on top of the winner", async () => {
  const { author, remote, clone } = team({ tasks: { a: ["true"], b: ["true"] } });
  const rival = clone("rival");
  await Promise.all([author.ok("run", "a"), rival.ok("run", "b")]);
  await rival.ok("push");
  // The rival's commit lands just after the author has looked.
  const winner = remote.git("rev-parse", REF);
  remote.git("update-ref", "-d", REF);
  const receive = `git -C ${remote.root} update-ref ${REF} ${winner} "" 2>/dev/null; git receive-pack`;
  author.git("config", "remote.origin.receivepack", receive);

  await author.ok("push");

  expect(remote.git("rev-parse", `${REF}~`)).toBe(winner);
  await rival.ok("pull");
  await rival.ok("verify");
});

test("hooks, identity and settings are no obstacle, and the repository stays as it was", async () => {
  const { author, remote, clone } = team({ tasks: { t: ["true"] } });
  remote.git("config", "uploadpack.allowFilter", "true");
  const other = clone("other", "--filter=blob:none");
  await author.ok("run");
  const snapshot = (p) => [
    ...["HEAD", "index"].map((name) => readFileSync(p.path(".git", name), "hex")),
    p.has(".git/FETCH_HEAD"),
    p.has("hooked"),
    p.git("for-each-ref", "refs/heads", "refs/remotes", "refs/tags"),
  ];
  for (const p of [author, other]) {
    p.git("tag", "-a", "-m", "Local", "local");
    p.git("remote", "rename", "origin", "first");
    p.git("config", "--rename-section", "remote.first", "remote.--upload-pack=touch hooked");
    for (const key of [
      "user.useConfigOnly",
      "commit.gpgSign",
      "push.gpgSign",
      "push.followTags",
      "fetch.pruneTags",
      "fetch.prune",
    ])
      p.git("config", key, "true");
    for (const hook of ["pre-push", "reference-transaction"])
      p.write(`.git/hooks/${hook}`, "#!/bin/sh\ntouch hooked; exit 1\n", 0o755);
    for (const name of Object.keys(p.env)) if (/^GIT_(AUTH|COMM)/.test(name)) delete p.env[name];
  }
  const before = [author, other].map(snapshot);

  await author.ok("push", "--", "--upload-pack=touch hooked");
  await other.ok("pull");

  expect([author, other].map(snapshot)).toEqual(before);
  expect(remote.git("tag")).toBe("");
  expect(await other.verdict("t")).toBe("passed");
});

test("projects of one repository share the ref, which expires runs and sheds its history", async () => {
  const registry = JSON.stringify({ tasks: { t: FICKLE } });
  const files = { "web/checks/registry.json": registry, "web/a": "", "a.txt": "" };
  const { author, remote, clone, filesOnRef, editRef } = team({
    tasks: { t: { argv: FICKLE, files: ["a.txt"] } },
    files,
  });
  await author.ok("run");
  await author.ok("push");
  await author.cli("-C", "web", "run", FAILING);
  await author.ok("-C", "web", "push");
  const other = clone("other");
  expect(outcomes((await other.ok("pull", "--json")).json.imported)).toEqual(["t passed"]);

  editRef((ref) => {
    const stamp = filesOnRef().find((path) => /^v1\/%2Fweb\/.*pushed$/.test(path));
    renameSync(ref.path(stamp), ref.path(stamp.replace(/\.\d{4}-/, ".2001-")));
    ref.write("v2/of a later release", "kept");
  });
  expect(remote.git("rev-list", "--count", REF)).toBe("3");
  expect((await author.ok("push", "--json")).json.expired).toBe(1);
  expect(filesOnRef().filter((path) => !path.startsWith("v1/%2F/"))).toEqual([
    "v2/of a later release",
  ]);
  expect(remote.git("rev-list", "--count", REF)).toBe("1");

  const commit = `commit ${REF}\ncommitter T <t@example.com> 0 +0000\ndata 0\n`;
  const input = `${commit}from ${REF}^0\n${commit.repeat(48)}`;
  execFileSync("git", ["fast-import", "--quiet"], { cwd: remote.root, env: remote.env, input });
  expect(remote.git("rev-list", "--count", REF)).toBe("50");
  await author.ok("note", "Done");
  await author.ok("push");
  expect(remote.git("rev-list", "--count", REF)).toBe("1");
  expect(filesOnRef()).toHaveLength(7);
});

test("a cleared note stays cleared when an older copy is pushed", async () => {
  const { author, clone } = team({ tasks: {} });
  const other = clone("other");
  // A push goes where git's would, and builds on what is at that address.
  other.git("config", "remote.pushDefault", "split");
  other.git("remote", "add", "split", "../nowhere.git");
  other.git("remote", "set-url", "--push", "split", "../remote.git");
  await author.ok("note", "Halfway");
  await author.ok("push");
  await other.ok("pull");
  await other.ok("note", "--clear");
  expect((await other.ok("push")).lastLine).toBe("Pushed the note of main to split.");

  expect((await author.ok("push", "--json")).json.notes).toEqual([]);
  await author.ok("pull");
  expect(JSON.parse(author.read("evidence/notes/main.json")).text).toBeNull();
});

test("what git refuses is reported, without the URL's credentials", async () => {
  const { author, remote } = team({ tasks: { t: ["true"] } });
  await author.ok("run");
  remote.write("hooks/pre-receive", "#!/bin/sh\necho Only branches here; exit 1\n", 0o755);
  const errorOf = async (p, ...args) => {
    const { code, json } = await p.cli(...args, "--json");
    return `${code} ${json.error.code}: ${json.error.message}`;
  };

  expect(await errorOf(author, "push")).toMatch(
    /^2 git-failed: Cannot push to origin.*Only branches/,
  );
  const withToken = await errorOf(author, "pull", "file://me:made-up-token@/no/such/folder");
  expect(withToken).toMatch(/^2 git-failed: Cannot read file:\/\/\/no\/such/);
  expect(withToken).not.toContain("made-up-token");
  expect(await errorOf(project({ tasks: {} }), "push")).toContain("is not in a git repository");
  expect(await errorOf(project({ tasks: {}, git: true }), "pull")).toContain("has no remote");
});

test("a pass that only holds here, after a failure in another environment, is named", async () => {
  const files = { ".gitignore": "/state.json*\n/evidence/\n.env\n" };
  const { author, clone } = team({ tasks: { t: ["sh", "-c", "test ! -e .env"] }, files });
  await author.ok("run");
  author.write(".env", "A=1");
  await author.cli("run");
  author.remove(".env");

  const [, advice] = /Run checkpoint (.*), and push again/.exec((await author.ok("push")).stdout);
  await author.ok(...advice.split(" "));
  expect((await author.ok("push", "--json")).json.problems).toEqual([]);
  const other = clone("other");
  await other.ok("pull");
  expect(await other.verdict("t")).toBe("passed");
});
