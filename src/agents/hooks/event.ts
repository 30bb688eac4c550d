import * as z from "zod";
import { isWindows } from "../../platform/index.ts";
import { decodeText } from "../../support/text.ts";

const backgroundTaskSchema = z.object({
  type: z.string().nullish(),
  status: z.string().nullish(),
  command: z.string().nullish(),
});

/** A command that runs checks or waits for them, and then ends. */
const RUNS_CHECKS = /\bcheckpoint(\.cjs)?\b.*\s(run|--wait)\b(?!.*--watch)/;
/** A fork has a new id, and a resumed conversation may have lost its stored state. */
const MIDWAY_SOURCES: unknown[] = ["compact", "resume", "fork"];

// One reader serves all hosts, since Cursor also runs the hooks that are installed for Claude Code.
const eventSchema = z.object({
  conversation_id: z.string().nullish(),
  session_id: z.string().nullish(),
  cwd: z.string().nullish(),
  workspace_roots: z.array(z.string()).nullish(),
  stop_hook_active: z.boolean().nullish(),
  loop_count: z.number().nullish(),
  status: z.unknown().optional(),
  source: z.unknown().optional(),
  // These only ever spare the agent a block, so a form that we do not know counts as absent.
  permission_mode: z.unknown().optional(),
  last_assistant_message: z.string().optional().catch(undefined),
  prompt_response: z.string().optional().catch(undefined),
  background_tasks: z.array(backgroundTaskSchema).optional().catch(undefined),
});

/** What the host knows of earlier blocks. */
export interface LoopGuard {
  /** Whether a stop hook, ours or another, has already extended this turn. */
  isExtended: boolean | undefined;
  count: number | undefined;
}

export interface HookEvent {
  conversation: string | undefined;
  /** Where the agent works. Empty if the host does not say. */
  folders: string[];
  guard: LoopGuard;
  /** The user interrupted the turn, or it ended in an error. */
  wasInterrupted: boolean;
  /** A start that continues earlier work. */
  isMidway: boolean;
  /** In plan mode the host lets the agent neither edit nor run anything. */
  isPlanning: boolean;
  /** Work in the background at whose end the host wakes the agent. */
  awaits: "subagent" | "checks" | undefined;
  /** Whether the agent's last message says that the work is not verified. */
  admitsUnverified: boolean;
}

/** Nothing if the bytes are not an event. */
export function parseEvent(bytes: Uint8Array): HookEvent | undefined {
  const { data } = eventSchema.safeParse(jsonIn(bytes), { jitless: true });
  if (!data) return undefined;
  const lastMessage = data.last_assistant_message ?? data.prompt_response ?? "";
  return {
    conversation: data.conversation_id || data.session_id || undefined,
    folders: (data.cwd ? [data.cwd] : (data.workspace_roots ?? [])).map(asSystemPath),
    guard: { isExtended: data.stop_hook_active ?? undefined, count: data.loop_count ?? undefined },
    wasInterrupted: data.status === "aborted" || data.status === "error",
    isMidway: MIDWAY_SOURCES.includes(data.source),
    isPlanning: data.permission_mode === "plan",
    awaits: awaited(data.background_tasks ?? []),
    admitsUnverified: /\bnot verified\b/i.test(lastMessage),
  };
}

/** Any other command may be a server that never ends, and so never wakes the agent. */
function awaited(tasks: z.infer<typeof backgroundTaskSchema>[]): HookEvent["awaits"] {
  const running = tasks.filter(({ status }) => status === "running");
  if (running.some(({ type }) => type === "subagent")) return "subagent";
  const commands = running.map(({ command }) => command?.slice(0, 2000) ?? "");
  return commands.some((command) => RUNS_CHECKS.test(command)) ? "checks" : undefined;
}

function jsonIn(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(decodeText(bytes));
  } catch {
    return undefined;
  }
}

/** An editor may spell a drive as in a URL: `/c:/code`. */
function asSystemPath(folder: string): string {
  return isWindows ? folder.replace(/^\/(?=[a-z]:)/i, "") : folder;
}
