import * as z from "zod";
import { isWindows } from "../../platform/index.ts";
import { decodeText } from "../../support/text.ts";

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
  /** A start in the middle of a conversation, after its context was compacted. */
  isMidway: boolean;
}

/** Nothing if the bytes are not an event. */
export function parseEvent(bytes: Uint8Array): HookEvent | undefined {
  const { data } = eventSchema.safeParse(jsonIn(bytes), { jitless: true });
  if (!data) return undefined;
  return {
    conversation: data.conversation_id || data.session_id || undefined,
    folders: (data.cwd ? [data.cwd] : (data.workspace_roots ?? [])).map(asSystemPath),
    guard: { isExtended: data.stop_hook_active ?? undefined, count: data.loop_count ?? undefined },
    wasInterrupted: data.status === "aborted" || data.status === "error",
    isMidway: data.source === "compact",
  };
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
