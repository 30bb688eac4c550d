import { randomUUID } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished } from "vitest";
import { PROGRAM } from "../support/cli.ts";

/** One conversation with a host, as its hooks see it. Each call resolves to the hook's reply. */
export function conversation(p, { host = "claude", flags = [], id = randomUUID() } = {}) {
  const send = async (moment, event) => {
    const where =
      host === "cursor"
        ? { conversation_id: id, workspace_roots: [p.root] }
        : { session_id: id, cwd: p.root };
    const input = JSON.stringify({ ...where, ...event });
    // From elsewhere, so that only the event can lead to the project.
    const result = await p.cli("hook", host, moment, ...flags, { input, cwd: p.home });
    expect(result.code, result.stderr).toBe(0);
    return result.json;
  };
  const firstStop =
    host === "cursor" ? { status: "completed", loop_count: 0 } : { stop_hook_active: false };
  return {
    id,
    start: (event) => send("start", { source: "startup", ...event }),
    stop: (event) => send("stop", { ...firstStop, ...event }),
  };
}

/** The files in which the hooks remember the project's one conversation. */
export function memoryFiles(p) {
  const folder = p.path("evidence/.local/conversations");
  const [name] = readdirSync(folder);
  const inCache = join(p.env.XDG_CACHE_HOME, "checkpoint-runner/conversations", name);
  return { inProject: join(folder, name), inCache };
}

/** The official client, connected to `checkpoint mcp`. */
export async function connect(p, { args = [], ...options } = {}) {
  const transport = new StdioClientTransport({
    command: PROGRAM[0],
    args: [...PROGRAM.slice(1), "mcp", ...args],
    cwd: p.root,
    env: p.env,
  });
  const client = new Client({ name: "stand-in", version: "1.0.0" }, options);
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = async (name, given = {}, requestOptions = {}) => {
    const result = await client.callTool({ name, arguments: given }, requestOptions);
    return {
      isError: result.isError,
      json: result.structuredContent,
      text: result.content[0].text,
    };
  };
  return { client, transport, call };
}
