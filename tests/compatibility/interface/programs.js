// What a build offers to programs that do not use its command line.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { z } from "zod";
import { schemaPaths } from "./paths.js";
import { inSandbox } from "./sandbox.js";

const importLibrary = (dist) => import(pathToFileURL(join(dist, "index.js")).href);

export async function libraryValues(dist) {
  const library = await importLibrary(dist);
  return Object.entries(library).map(([name, value]) => `${name}: ${typeof value}`);
}

export async function registryKeys(dist) {
  const { registrySchema } = await importLibrary(dist);
  return schemaPaths(z.toJSONSchema(registrySchema, { io: "input", unrepresentable: "any" }));
}

/** By name: each tool's arguments, and those of them that must be given. */
export function mcpTools(dist) {
  return inSandbox(dist, async ({ cli, cwd, env, write }) => {
    write("checks/registry.json", JSON.stringify({ tasks: { build: ["true"] } }));
    const client = new Client({ name: "compatibility", version: "1.0.0" });
    const server = { command: process.execPath, args: [cli, "mcp"], cwd, env };
    await client.connect(new StdioClientTransport(server));
    try {
      const { tools } = await client.listTools();
      const entries = tools.map(({ name, inputSchema }) => [
        name,
        { arguments: schemaPaths(inputSchema), required: inputSchema.required ?? [] },
      ]);
      return Object.fromEntries(entries);
    } finally {
      await client.close();
    }
  });
}
