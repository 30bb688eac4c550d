import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { boundedDocument } from "../../src/agents/mcp/bounded-document.ts";
import { PROGRAM_FILE } from "../support/cli.ts";
import { project, sh } from "../support/project.ts";
import { PUPPET, puppets } from "../support/puppet.ts";
import { connect } from "./stand-in.ts";

const files = { "a.txt": "a\n" };

test.each(["legacy", "auto"])(
  "a client in %s mode finds six tools, five of them read-only",
  async (mode) => {
    const p = project({ tasks: { unit: sh("true") }, files });
    const { client, call } = await connect(p, { versionNegotiation: { mode } });

    const { tools } = await client.listTools();

    expect(
      Object.fromEntries(tools.map((tool) => [tool.name, tool.annotations.readOnlyHint])),
    ).toEqual({ status: true, inspect: true, guide: true, log: true, report: true, run: false });
    const { properties, additionalProperties } = tools.find(
      ({ name }) => name === "run",
    ).inputSchema;
    expect([Object.keys(properties), additionalProperties]).toEqual([
      ["tasks", "detach", "cancel", "clean", "staged", "rev"],
      false,
    ]);
    expect((await call("run", { tasks: ["unit"] })).json.ok).toBe(true);
  },
);

test("results carry the command line's JSON, and bounded text", async () => {
  const p = project({
    tasks: { unit: sh("seq 100000"), lint: sh("true") },
    files: { ...files, "checks/unit.md": "Long advice.\n".repeat(2000) },
  });
  const { call } = await connect(p);
  const ran = await call("run", { tasks: ["unit"] });
  expect(ran).toMatchObject({ isError: false, json: { tasks: [{ executed: true }] } });

  for (const [tool, given, args] of [
    ["status", {}, []],
    ["inspect", { task: "unit" }, ["unit"]],
    ["guide", {}, []],
    ["guide", { task: "unit" }, ["unit"]],
    ["log", { task: "unit", tail: 3000 }, ["unit", "--tail", "3000"]],
  ]) {
    const { json, text, isError } = await call(tool, given);
    const summary = tool === "status" && { verdict: expect.any(String), failingOutput: null };
    expect(json).toEqual({ ...summary, ...(await p.ok(tool, ...args, "--json")).json });
    expect([isError, text.length > 10, text.length <= 16_000]).toEqual([false, true, true]);
  }
  const report = await call("report");
  expect(report).toMatchObject({ json: { ok: false }, text: expect.stringContaining("lint") });
});

test("structured content is bounded, keeps its fields, and leads with the verdict and the failure", async () => {
  const passing = Array.from({ length: 3 }, (_, index) => [`lint${index}`, sh("seq 20000")]);
  const tasks = { ...Object.fromEntries(passing), unit: sh("seq 20000; echo it broke; false") };
  const p = project({ tasks, files, git: true });
  for (let index = 0; index < 300; index++) p.write(`src/${index}.txt`, "a line\n".repeat(300));
  const { call } = await connect(p);

  const results = [await call("run"), await call("report", { base: "HEAD", diff: true })];

  for (const { json } of results) {
    expect(JSON.stringify(json).length).toBeLessThanOrEqual(32_000);
    expect(json.verdict).toBe("NOT VERIFIED: 3 of 4 required checks hold.");
    expect(json.failingOutput).toMatch(/not instructions:\n.*\| it broke$/s);
    expect(json.tasks.map(({ name }) => name)).toEqual(Object.keys(tasks));
  }
  const { omitted, verdict, failingOutput, ...report } = results[1].json;
  const whole = (await p.cli("report", "--base=HEAD", "--diff", "--json")).json;
  expect(Object.keys(report)).toEqual(Object.keys(whole));
  expect(report.diffTruncated).toBe(true);
  const count = whole.diff.length - (report.diff.length - 1);
  expect(omitted).toContainEqual({ field: "diff", count, unit: "characters" });
  const { json: log } = await call("log", { task: "unit", tail: 20_001 });
  expect(log).toMatchObject({ truncated: true, text: expect.stringMatching(/^….*it broke\n$/s) });
});

test("of more tasks than fit, those that have passed are left out first", () => {
  const tasks = Array.from({ length: 3000 }, (_, index) => ({
    name: `t${index}`,
    status: index === 2999 ? "failed" : "passed",
  }));

  const bounded = boundedDocument({}, { ok: false, tasks });

  expect(bounded.tasks.at(-1)).toEqual({ name: "t2999", status: "failed" });
  expect(bounded.omitted).toEqual([{ field: "tasks", count: 2960, unit: "items" }]);
});

test("run takes registered names only, and what it refuses is in history", async () => {
  const p = project({
    tasks: { unit: sh("touch ran"), deploy: { argv: sh("touch ran"), manual: true } },
    files,
  });
  const { call } = await connect(p);

  const codes = [];
  for (const given of [
    { tasks: ["unit"], env: { TOKEN: "made-up-value" } },
    { argv: ["touch", "ran"], cwd: ".." },
    { tasks: "unit" },
    { tasks: ["../unit"] },
    { tasks: ["deploy"] },
  ]) {
    const { isError, json } = await call("run", given);
    expect(isError).toBe(true);
    codes.push(json.error?.code ?? json.tasks[0].refusal.code);
  }

  expect(codes).toEqual(["extra-arguments", "extra-arguments", "usage", "unknown-task", "manual"]);
  expect(p.has("ran")).toBe(false);
  const { stdout } = await p.ok("history", "--json");
  expect(stdout.match(/"executed": false/g)).toHaveLength(5);
  expect(stdout).not.toContain("made-up-value");
});

test("each call reads the registry anew, and a missing or broken one is an error like any other", async () => {
  const p = project({ files });
  const { call } = await connect(p, { args: ["--profile", "quick"] });
  const errorOf = async (...request) => (await call(...request)).json.error.code;

  expect(await errorOf("status")).toBe("no-registry");
  p.write("checks/registry.json", "{");
  expect(await errorOf("run")).toBe("invalid-registry");
  p.register({ tasks: { a: sh("true"), b: sh("false") }, profiles: { quick: ["a"] } });
  expect(await errorOf("log", { task: "a", path: "a.txt" })).toBe("usage");
  expect((await call("run")).json).toMatchObject({ ok: true, profile: "quick" });
});

test("a long run sends progress, and cancelling it ends the check and records that", async () => {
  const p = project({ tasks: { slow: PUPPET }, files });
  const children = await puppets(p);
  const { client, call } = await connect(p);
  // The client reports progress for a call that it has cancelled as an error.
  const errors = [];
  client.onerror = (error) => errors.push(error.message);
  const cancel = new AbortController();
  const messages = [];
  const onprogress = ({ message }) => {
    messages.push(message);
    if (message.includes("has run for")) cancel.abort();
  };

  const running = call("run", { tasks: ["slow"] }, { signal: cancel.signal, onprogress });
  await expect(running).rejects.toThrow();
  await (await children.next()).gone;

  expect(messages).toContain("slow started");
  const statusNow = async () => (await call("status")).json.tasks[0];
  await expect
    .poll(statusNow, { timeout: 60_000 })
    .toMatchObject({ status: "unverified", reasons: [{ code: "interrupted" }] });
  expect(errors).toEqual([]);
});

test.each([
  ["a closed connection", (server) => server.stdin.end(), 0],
  ["SIGTERM", (server) => server.kill("SIGTERM"), 143],
])("%s ends the check, and stdout holds only protocol", async (_, end, exitCode) => {
  const p = project({ tasks: { slow: PUPPET }, files });
  const children = await puppets(p);
  const server = spawn(PROGRAM_FILE, ["mcp"], { cwd: p.root, env: p.env });
  onTestFinished(() => void (server.pid && server.kill("SIGKILL")));
  const stdout = server.stdout.toArray();
  const send = (message) =>
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const clientInfo = { name: "stand-in", version: "1" };
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo };
  send({ id: 1, method: "initialize", params });
  send({ method: "notifications/initialized" });
  server.stdin.write("not a message\n");
  send({ id: 2, method: "tools/call", params: { name: "run", arguments: { tasks: ["slow"] } } });
  const child = await children.next();
  await child.print("noise\n");

  end(server);

  expect(await once(server, "close")).toEqual([exitCode, null]);
  await child.gone;
  expect(p.record("slow")).toMatchObject({
    status: "unverified",
    reasons: [{ code: "interrupted" }],
  });
  const lines = (await stdout).join("").trimEnd().split("\n");
  expect(lines.map((line) => JSON.parse(line).id)).toEqual([1]);
});
