import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { CLI } from "../support/cli.ts";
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
    expect([Object.keys(properties), additionalProperties]).toEqual([["tasks"], false]);
    expect((await call("run", { tasks: ["unit"] })).json.ok).toBe(true);
  },
);

test("results carry the command line's JSON, and bounded text", async () => {
  const p = project({
    tasks: { unit: sh("seq 100000"), lint: sh("true") },
    files: { ...files, "checks/unit.md": "Long advice.\n".repeat(5000) },
  });
  const { call } = await connect(p);
  const ran = await call("run", { tasks: ["unit"] });
  expect(ran).toMatchObject({ isError: false, json: { tasks: [{ executed: true }] } });

  for (const [tool, given, args] of [
    ["status", {}, []],
    ["inspect", { task: "unit" }, ["unit"]],
    ["guide", {}, []],
    ["guide", { task: "unit" }, ["unit"]],
    ["log", { task: "unit", tail: 9000 }, ["unit", "--tail", "9000"]],
  ]) {
    const { json, text, isError } = await call(tool, given);
    expect(json).toEqual((await p.ok(tool, ...args, "--json")).json);
    expect([isError, text.length > 10, text.length <= 16_000]).toEqual([false, true, true]);
  }
  const report = await call("report");
  expect(report).toMatchObject({ json: { ok: false }, text: expect.stringContaining("lint") });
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
  const { call } = await connect(p);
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
});

test.each([
  ["a closed connection", (server) => server.stdin.end(), 0],
  ["SIGTERM", (server) => server.kill("SIGTERM"), 143],
])("%s ends the check, and stdout holds only protocol", async (_, end, exitCode) => {
  const p = project({ tasks: { slow: PUPPET }, files });
  const children = await puppets(p);
  const server = spawn(process.execPath, [CLI, "mcp"], { cwd: p.root, env: p.env });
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
