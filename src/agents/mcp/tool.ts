import type { ToolAnnotations } from "@modelcontextprotocol/server";
import type * as z from "zod";
import type { Project } from "../../project/project.ts";
import type { RunEvent } from "../../run/types.ts";
import type { ToolAnswer } from "./results.ts";

export interface ToolContext {
  project: Project;
  /** The server's, which a call may override. */
  profile: string | undefined;
  /** Aborts when the call is cancelled or the connection ends. */
  signal: AbortSignal;
  killSignal: AbortSignal;
  onEvent(event: RunEvent): void;
}

export interface Tool {
  name: string;
  description: string;
  annotations: ToolAnnotations;
  input: z.ZodType;
  /** `given` is as the client sent it. */
  call(given: unknown, context: ToolContext): Promise<ToolAnswer>;
}
