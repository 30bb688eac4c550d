import { McpServer, type StandardSchemaWithJSON } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import type * as z from "zod";
import { loadProject } from "../../project/project.ts";
import { VERSION } from "../../support/version.ts";
import { withProgress } from "./progress.ts";
import { failureOf, resultOf } from "./results.ts";
import { TOOLS } from "./tools.ts";

const INSTRUCTIONS =
  "checkpoint records which of this project's checks have passed, and on which bytes. Call status " +
  "when you begin, and run after your last edit. Only a status of passed means that a check holds. " +
  "Each result names the root that it speaks for: it says nothing about any other copy.";

export interface ServerOptions {
  folder: string;
  env: NodeJS.ProcessEnv;
  profile: string | undefined;
  /** Ends the server, and the checks that it is running. */
  signal: AbortSignal;
  killSignal: AbortSignal;
  onError(error: Error): void;
}

/** Serves stdin and stdout. Resolves once the connection has ended and every run is recorded. */
export async function serve(options: ServerOptions): Promise<void> {
  const calls = new Set<Promise<unknown>>();
  const transport = new StdioServerTransport();
  const connection = serveStdio(() => createServer(options, calls), {
    transport,
    onerror: options.onError,
  });
  await new Promise<void>((resolve) => {
    const { onclose } = transport;
    transport.onclose = () => {
      onclose?.();
      resolve();
    };
    options.signal.addEventListener("abort", () => resolve());
  });
  // Closing cancels every request that is still open.
  await connection.close();
  await Promise.all(calls);
}

function createServer(options: ServerOptions, calls: Set<Promise<unknown>>): McpServer {
  const { folder, env, profile, killSignal } = options;
  const server = new McpServer(
    { name: "checkpoint", version: VERSION },
    { instructions: INSTRUCTIONS },
  );
  for (const { name, input, call, ...description } of TOOLS) {
    const config = { ...description, inputSchema: advertisedOnly(input) };
    server.registerTool(name, config, (given, { mcpReq }) => {
      const result = withProgress(mcpReq, async (onEvent) => {
        // Read for each call: the registry changes while an agent works.
        const project = loadProject(folder, env);
        return call(given, { project, profile, signal: mcpReq.signal, killSignal, onEvent });
      }).then(resultOf, failureOf);
      calls.add(result);
      return result.finally(() => calls.delete(result));
    });
  }
  return server;
}

/** The tools check their own arguments, so that a refusal has our error's form and reaches history. */
function advertisedOnly(schema: z.ZodType): StandardSchemaWithJSON {
  return { "~standard": { ...schema["~standard"], validate: (value) => ({ value }) } };
}
