import { join } from "node:path";
import { expect, test } from "vitest";
import { parseEvent } from "../../src/agents/hooks/event.ts";
import { project, sh } from "../support/project.ts";
import { PUPPET, puppets } from "../support/puppet.ts";
import { invoke } from "./installed.ts";
import { conversation } from "./stand-in.ts";

const tasks = { unit: { argv: sh("grep -q good a.txt"), files: ["a.txt"] }, lint: sh("true") };
const files = { "a.txt": "good\n" };
const block = (text) => ({ decision: "block", reason: expect.stringContaining(text) });
const notice = (text) => ({ systemMessage: expect.stringMatching(`is NOT verified.*${text}`) });
const inBackground = (task) => ({ background_tasks: [{ status: "running", ...task }] });

async function begun(options, host) {
  const p = project({ tasks, files, ...options });
  const agent = conversation(p, { host });
  await agent.start();
  return { p, agent };
}

test("while a check runs, the agent is sent back at most once, and the user is told", async () => {
  const { p, agent } = await begun({ tasks: { e2e: PUPPET, lint: sh("true") } });
  const children = await puppets(p);
  p.write("a.txt", "edited\n");
  const runner = p.start("run");
  const child = await children.next();

  const awaited = inBackground({ type: "shell", command: "checkpoint run" });
  expect(await agent.stop(awaited)).toEqual(notice("still running"));
  const server = inBackground({ type: "shell", command: "npm run dev" });
  expect(await agent.stop(server)).toEqual(block("e2e: running"));
  expect(await agent.stop({ ...server, stop_hook_active: true })).toEqual(notice("still running"));

  await child.exit(1);
  await runner.done;
  expect(await agent.stop(awaited)).toEqual(block("e2e: failed"));
});

test("what the event says can spare the agent a block, but never spares the user the notice", async () => {
  const { p, agent } = await begun();
  p.write("a.txt", "bad\n");
  const admission = { last_assistant_message: "The work is NOT verified: unit needs a database." };

  expect(await agent.stop({ permission_mode: "plan" })).toEqual(notice("plan mode"));
  expect(await agent.stop(inBackground({ type: "subagent" }))).toEqual(notice("subagent"));
  expect(await agent.stop({ ...admission, background_tasks: "new" })).toEqual(block("unit"));
  const again = { stop_hook_active: true };
  expect(await agent.stop({ ...again, last_assistant_message: "Done." })).toEqual(block("unit"));
  expect(await agent.stop({ ...again, ...admission })).toEqual(notice("has said so"));
});

test("an agent is not sent back for a manual check, or one that needs another platform", async () => {
  const { p, agent } = await begun({
    tasks: {
      ...tasks,
      paid: { argv: sh("true"), manual: true },
      mac: { argv: sh("true"), platforms: [process.platform === "darwin" ? "linux" : "darwin"] },
    },
  });
  p.write("a.txt", "good enough\n");
  await p.cli("run");

  expect(await agent.stop()).toEqual(notice("manual"));
});

test("an agent that has left the project is held to its edits there, and told the way back", async () => {
  const { p, agent } = await begun({}, "codex");
  const outside = { cwd: p.home };
  expect(await agent.stop(outside)).toEqual({});

  p.write("a.txt", "good enough\n");
  const { reason } = await agent.stop(outside);
  const [, back] = /First: (.*)/.exec(reason);
  expect((await invoke(p, `${back} && pwd`, p.home)).lastLine).toBe(p.root);
  expect(await agent.stop({ cwd: join(p.home, "removed") })).toEqual(block("unit"));

  p.env.CLAUDE_PROJECT_DIR = p.root;
  expect(await conversation(p).stop(outside)).toEqual(block("unit"));
  await p.ok("run");
  expect(await agent.stop(outside)).toEqual({});
});

test("from a worktree, unverified edits in the main checkout are told to the user alone", async () => {
  const { p, agent } = await begun({ git: true });
  const tree = p.at(join(p.home, "side"));
  p.git("worktree", "add", "-q", tree.root);
  await tree.ok("run");
  await agent.stop({ cwd: tree.root });
  expect(await agent.stop({ cwd: tree.root })).toEqual({});

  p.write("a.txt", "bad\n");
  expect(await agent.stop({ cwd: tree.root })).toEqual(notice("moved on"));
});

test.each(["fork", "resume", "compact"])("a start by %s continues earlier work", (source) => {
  expect(parseEvent(Buffer.from(JSON.stringify({ source }))).isMidway).toBe(true);
});

test("continuing under a new id does not excuse a weakening", async () => {
  const continued = async (p) => {
    await p.ok("run");
    const agent = conversation(p);
    await agent.start({ source: "fork" });
    return agent.stop();
  };
  const weaken = (p) => p.editRegistry((registry) => delete registry.tasks.unit);

  const { p: committed } = await begun({ git: true });
  weaken(committed);
  committed.commit();
  expect(await continued(committed)).toEqual(block("weakened (unit)"));

  const forgotten = project({ tasks, files, git: true });
  weaken(forgotten);
  expect(await continued(forgotten)).toEqual(block("weakened (unit)"));

  const withoutGit = project({ tasks, files });
  expect((await continued(withoutGit)).systemMessage).toContain("may have been weakened");
});
