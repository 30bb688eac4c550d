import { mkdirSync, readdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, sh } from "../support/project.ts";
import { conversation, memoryFiles } from "./stand-in.ts";

const tasks = { unit: { argv: sh("grep -q good a.txt"), files: ["a.txt"] }, lint: sh("true") };
const files = { "a.txt": "good\n", "docs/b.txt": "b\n" };
const containing = (text) => expect.stringContaining(text);
const block = (text) => ({ decision: "block", reason: containing(text) });
const letGo = { systemMessage: containing("is NOT verified") };

/** A conversation that has begun, in a project whose checks hold. */
async function begun({ git = false } = {}) {
  const p = project({ tasks, files, git });
  await p.ok("run");
  const agent = conversation(p);
  await agent.start();
  return { p, agent };
}

test("a stop hook neither blocks for ever nor fails open: three blocks, then NOT verified", async () => {
  const { p, agent } = await begun();
  p.write("a.txt", "bad\n");

  // This host calls every stop the first of its turn.
  expect(await agent.stop()).toEqual(block("a.txt changed"));
  expect(await agent.stop()).toEqual(block("a.txt changed"));
  expect(await agent.stop()).toEqual(block("tell the user that the work is NOT verified"));
  expect(await agent.stop()).toEqual(letGo);

  expect(await agent.stop()).toEqual(block("a.txt changed"));
  expect(await agent.stop()).toEqual(block("a.txt changed"));
  p.write("a.txt", "good\n");
  expect(await agent.stop()).toEqual({});
  p.write("a.txt", "bad\n");
  expect(await agent.stop()).toEqual(block("Do not say that the checks pass"));
});

test("a second hook whose gate is open does not give the first one new blocks", async () => {
  const p = project({ tasks, files, profiles: { quick: ["lint"] } });
  await p.ok("run", "lint");
  const strict = conversation(p);
  const lenient = conversation(p, { id: strict.id, flags: ["--profile=quick"] });

  for (const stop_hook_active of [false, true, true]) {
    expect(await strict.stop({ stop_hook_active })).toEqual(block("unit"));
    expect(await lenient.stop({ stop_hook_active })).toEqual({});
  }
  expect(await strict.stop({ stop_hook_active: true })).toEqual(letGo);
});

test("where nothing has changed it blocks once in the conversation, and again once something has", async () => {
  const p = project({ tasks: { unit: { argv: sh("false"), files: [".env"] } }, git: true });
  p.writeAll({ ".git/info/exclude": ".env\n", ".env": "A=1\n" });
  const agent = conversation(p);
  await agent.start();

  expect(await agent.stop()).toEqual(block("Nothing changed in this root"));
  await p.cli("run");
  await agent.start({ source: "compact" });
  expect(await agent.stop()).toEqual(letGo);

  p.write(".env", "A=2\n");
  expect(await agent.stop()).toEqual({
    decision: "block",
    reason: expect.not.stringContaining("Nothing changed"),
  });
});

test("a weakened registry shuts the gate, even committed and after a resume, until a new conversation", async () => {
  const { p, agent } = await begun({ git: true });
  p.editRegistry((registry) => {
    registry.tasks.unit.required = false;
  });
  p.commit();
  await agent.start({ source: "resume" });

  expect(await agent.stop()).toEqual(block("- weakened (unit): "));

  const next = conversation(p);
  await next.start();
  expect(await next.stop()).toEqual({});
});

test.each([
  ["moving the evidence", (p) => p.editRegistry((r) => Object.assign(r, { evidence: "out/e" }))],
  ["deleting the evidence", (p) => p.remove("evidence")],
])("%s does not make the hook forget the start", async (_, evade) => {
  const p = project({ tasks, files });
  const agent = conversation(p);
  await agent.start();
  p.editRegistry((registry) => delete registry.tasks.unit);
  evade(p);

  expect(await agent.stop()).toEqual(block("- weakened (unit): it was removed"));
});

test("a broken state or registry is reported like a failure, even without the user's cache", async () => {
  const p = project({ tasks, files });
  const agent = conversation(p);
  await agent.start();

  for (const [damage, message] of [
    [() => p.write("state.json", '{"version":1,"ta'), "checkpoint repair"],
    [() => p.write("checks/registry.json", "{"), "checks/registry.json:1:2"],
    [() => p.remove("checks"), "checks/registry.json: it is missing"],
  ]) {
    rmSync(memoryFiles(p).inCache);
    damage();
    const reply = await agent.stop({ cwd: p.path("docs") });
    expect(reply).toEqual(block(message));
    expect(reply.reason).not.toContain("Nothing changed");
  }
});

test("--scope judges what changed since the start, not what was already uncommitted", async () => {
  const p = project({ tasks: { unit: tasks.unit }, files, git: true });
  p.write("docs/b.txt", "the user's own edit\n");
  const agent = conversation(p, { flags: ["--scope", "a.txt"] });
  await agent.start();
  p.write("a.txt", "good enough\n");
  await p.ok("run");
  expect(await agent.stop()).toEqual({});

  p.write("docs/new.txt", "");
  p.commit();
  expect(await agent.stop()).toEqual(block("- out-of-scope: docs/new.txt changed"));
});

test("--base and --profile choose the gate as they do for verify", async () => {
  const p = project({ tasks, files, profiles: { quick: ["lint"] }, git: true });
  p.git("checkout", "-q", "-b", "work");
  p.write("docs/b.txt", "before the conversation\n");
  p.commit();
  await p.ok("run", "lint");
  const stop = (...flags) => conversation(p, { flags: ["--profile=quick", ...flags] }).stop();

  expect(await stop("--base=main")).toEqual({});
  expect(await stop("--base=main", "--scope=a.txt")).toEqual(block("out-of-scope: docs/b.txt"));
  expect(await stop("--base=nowhere")).toEqual(block("nowhere"));
});

test("with no start on record the registry is held to HEAD, and committing does not move that", async () => {
  const p = project({ tasks, files, git: true });
  p.editRegistry((registry) => delete registry.tasks.unit);
  await p.ok("run");
  const agent = conversation(p);
  const compacted = conversation(p);
  await compacted.start({ source: "compact" });

  expect(await compacted.stop()).toEqual(block("weakened (unit)"));
  expect(await agent.stop()).toEqual(block("weakened (unit)"));
  p.commit();
  expect(await agent.stop()).toEqual(block("weakened (unit)"));
});

test("memory that is lost in mid-turn ends the blocking, and the user is told either way", async () => {
  const { p, agent } = await begun();
  const forget = () => {
    for (const file of Object.values(memoryFiles(p))) writeFileSync(file, "{");
  };

  p.write("a.txt", "bad\n");
  forget();
  expect(await agent.stop({ stop_hook_active: true })).toEqual(letGo);
  p.write("a.txt", "good\n");
  forget();
  expect(await agent.stop({ stop_hook_active: true })).toEqual({
    systemMessage: containing("may have been weakened"),
  });
});

test("where nothing can be written, the host's loop guard bounds it", async () => {
  // Files in place of the folders stop even the superuser, as permissions would not.
  const p = project({ tasks, files: { ...files, "evidence/.local": "" } });
  p.env.XDG_CACHE_HOME = p.path("a.txt");
  const agent = conversation(p);
  await agent.start();

  expect(await agent.stop()).toEqual(block("NOT VERIFIED"));
  expect(await agent.stop({ stop_hook_active: true })).toEqual(letGo);
  expect(await agent.stop({ stop_hook_active: undefined })).toEqual(letGo);
});

test("memory is bounded, ignored by git, and never named after what the host sent", async () => {
  const p = project({ tasks, files: { ...files, ".gitignore": "" }, git: true });
  const folder = p.path("evidence/.local/conversations");
  mkdirSync(folder, { recursive: true });
  const old = Array.from({ length: 250 }, (_, index) => `${`${index}`.padStart(32, "0")}.json`);
  for (const [index, name] of old.entries()) {
    writeFileSync(join(folder, name), "{}");
    utimesSync(join(folder, name), index, index);
  }

  await conversation(p, { id: "../../../escaped" }).start();

  const kept = readdirSync(folder).sort();
  expect(kept).toEqual([...old.slice(51), expect.stringMatching(/^[0-9a-f]{32}\.json$/)]);
  expect(p.git("status", "--porcelain", "--untracked-files=all")).not.toContain(".local");
});
