import { expect, test } from "vitest";
import { parseEvent } from "../../src/agents/hooks/event.ts";
import { project, sh } from "../support/project.ts";
import { conversation } from "./stand-in.ts";

const tasks = { unit: { argv: sh("touch ran"), files: ["a.txt"] } };
const files = { "a.txt": "a\n" };
const containing = (text) => expect.stringContaining(text);
const context = (text) => ({
  hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: text },
});

const PROTOCOLS = [
  ["claude", context, (reason) => ({ decision: "block", reason })],
  ["codex", context, (reason) => ({ decision: "block", reason })],
  ["gemini", context, (reason) => ({ decision: "deny", reason })],
  ["cursor", (text) => ({ additional_context: text }), (text) => ({ followup_message: text })],
];

test("each host is briefed, sent back and let go in its own protocol", async () => {
  const p = project({ tasks, files });
  const agents = [];
  for (const [host, brief, block] of PROTOCOLS) {
    const agent = conversation(p, { host });
    expect(await agent.start(), host).toEqual(brief(containing("- unit: pending")));
    p.write("a.txt", host);
    expect(await agent.stop(), host).toEqual(block(containing("\nNext: checkpoint run\n")));
    agents.push(agent);
  }
  expect(p.has("ran") || p.has("state.json")).toBe(false);

  await p.ok("run");
  for (const agent of agents) expect(await agent.stop()).toEqual({});
});

test("outside a project, and after a turn that the user cut short, a hook says nothing", async () => {
  const p = project({ tasks, files });
  const outside = conversation(p.at(p.home));

  expect(await outside.start()).toEqual({});
  expect(await outside.stop()).toEqual({});
  expect(await conversation(p, { host: "cursor" }).stop({ status: "aborted" })).toEqual({});
});

test("the event's folder decides, so a nested worktree gets its own verdict", async () => {
  const p = project({ tasks, files: { ...files, "src/b.txt": "" }, git: true });
  await p.ok("run");
  p.git("worktree", "add", "-q", "-b", "side", ".claude/worktrees/side");
  const tree = p.path(".claude/worktrees/side");
  p.env.CLAUDE_PROJECT_DIR = p.root;
  const agent = conversation(p);

  expect(await agent.stop({ cwd: p.path("src") })).toEqual({});
  const { reason } = await agent.stop({ cwd: `${tree}/src` });
  expect(reason).toContain(`${tree} (branch side)`);

  // A nested repository without checks of its own is part of the project around it.
  p.git("init", "-q", "vendor");
  p.write("a.txt", "b\n");
  expect((await agent.stop({ cwd: p.path("vendor") })).reason).toContain(`${p.root} (branch main)`);
});

test("every root of an editor's workspace is judged, whatever marks precede the JSON", async () => {
  const [green, red] = [project({ tasks, files }), project({ tasks, files })];
  await green.ok("run");
  const roots = [green.home, green.root, red.root];
  const event = {
    conversation_id: "c",
    workspace_roots: roots,
    status: "completed",
    loop_count: 0,
  };

  const input = `\uFEFF\uFEFF${JSON.stringify(event)}`;
  const { json } = await green.ok("hook", "cursor", "stop", { input });

  expect(json.followup_message).toContain(`checkpoint, in ${red.root}:`);
});

test("Claude Code's hook honours the count when Cursor runs it, and Cursor's hook logs its notice", async () => {
  const p = project({ tasks, files });
  const event = {
    conversation_id: "c",
    workspace_roots: [p.root],
    cursor_version: "2",
    loop_count: 3,
  };
  const input = JSON.stringify(event);

  const claude = await p.ok("hook", "claude", "stop", { input });
  const cursor = await p.cli("hook", "cursor", "stop", { input });

  expect(claude.json).toEqual({ systemMessage: containing("is NOT verified") });
  expect(cursor).toMatchObject({ code: 0, stdout: "{}\n", stderr: containing("is NOT verified") });
});

test.each(["", "[]", '{"cwd":7}'])("%j is no event", (input) => {
  expect(parseEvent(Buffer.from(input))).toBeUndefined();
});

test.each(["not json", '{"cwd":"/no/such/folder"}'])(
  "the event %j neither blocks nor passes for verified",
  async (input) => {
    const { json } = await project({ tasks, files }).ok("hook", "codex", "stop", { input });
    expect(json).toEqual({ systemMessage: containing("NOT verified") });
  },
);

test.each([
  [["--profle", "quick"], "Did you mean --profile?"],
  [["--scope"], "--scope needs a value"],
  [["--dry-run"], "takes no --dry-run"],
  [["--profile", "nope"], 'No profile "nope"'],
])("the mistake %j is answered in the protocol", async (flags, message) => {
  const agent = conversation(project({ tasks, files }), { host: "gemini", flags });
  expect(await agent.stop()).toEqual({ decision: "deny", reason: containing(message) });
});

test("a call that names no known host or moment exits 1, which no host retries", async () => {
  const p = project({ tasks, files });
  for (const words of [["claud", "stop"], ["claude"]]) {
    const result = await p.cli("hook", ...words, { input: "{}" });
    expect(result).toMatchObject({ code: 1, stdout: "", stderr: containing("NOT verified") });
  }
  expect((await p.cli("hook", "install", "claud")).code).toBe(2);
});
