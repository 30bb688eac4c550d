import { renderUnjudged } from "../../render/stop-message.ts";
import { messageOf } from "../../support/errors.ts";
import { isFolder } from "../../support/optional-files.ts";
import type { Answer, HookKind, HostName } from "../hosts.ts";
import { earlierRoots } from "./earlier-roots.ts";
import { type HookEvent, parseEvent } from "./event.ts";
import { findHookRoot, type GateOptions, type HookRoot } from "./root.ts";

/** In characters, for all roots together. Codex truncates a much longer stop message. */
const ROOM = { start: 1990, stop: 8000 };

export interface HookCall {
  host: HostName;
  kind: HookKind;
  input: Uint8Array;
  /** Judged if the event names no folder. */
  folder: string;
  env: NodeJS.ProcessEnv;
  options: GateOptions;
}

/** Never throws: a host takes a crash either for a pass or for an order to try again. */
export async function answerHook(call: HookCall): Promise<Answer> {
  const event = parseEvent(call.input);
  if (!event) return unjudged("its standard input is not a JSON event that it can read.");
  if (call.kind === "stop" && event.wasInterrupted) return { kind: "silent" };
  try {
    const roots = rootsFor(call, event);
    const room = Math.floor(ROOM[call.kind] / roots.length) - 2;
    const answers: Answer[] = [];
    for (const hookRoot of roots) answers.push(await answerIn(hookRoot, call, event, room));
    return combine(answers);
  } catch (error) {
    return unjudged(messageOf(error));
  }
}

/** An editor's workspace may hold several roots. At a stop, those that the agent has left count too. */
function rootsFor({ host, kind, folder, env }: HookCall, event: HookEvent): HookRoot[] {
  const conversation = event.conversation && `${host} ${event.conversation}`;
  const rootsAround = (folders: string[]): HookRoot[] => {
    const roots = folders.flatMap((start) => findHookRoot(start, conversation, env) ?? []);
    return [...new Map(roots.map((found) => [found.root, found])).values()];
  };
  // The agent may have removed the folder that it was in, such as a worktree.
  const folders = (event.folders.length > 0 ? event.folders : [folder]).filter(isFolder);
  const current = rootsAround(folders);
  const places = current.map(({ root }) => root);
  const earlier = conversation ? earlierRoots(conversation, places, env) : [];
  if (kind === "start") return current;

  // Claude Code, Gemini CLI and Cursor all set this to where the conversation began.
  const origin = current.length === 0 ? [env.CLAUDE_PROJECT_DIR ?? ""] : [];
  const left = rootsAround([...earlier, ...origin].filter(isFolder));
  if (left.length === 0 && folders.length === 0)
    throw new Error(`${event.folders[0] ?? folder} is not a folder.`);
  const agentIs = current.length > 0 ? "in-another-root" : "outside";
  const others = left.filter(({ root }) => !places.includes(root));
  return [...current, ...others.map((found): HookRoot => ({ ...found, agentIs }))];
}

async function answerIn(
  hookRoot: HookRoot,
  { kind, options }: HookCall,
  event: HookEvent,
  room: number,
): Promise<Answer> {
  if (kind === "start") return (await import("./start.ts")).atStart(hookRoot, options, event, room);
  return (await import("./stop.ts")).atStop(hookRoot, options, event, room);
}

function combine(answers: Answer[]): Answer {
  const said = answers.filter((answer) => answer.kind !== "silent");
  const first = (kind: Answer["kind"]): Answer | undefined =>
    said.find((answer) => answer.kind === kind);
  const lead = first("block") ?? first("notice") ?? said[0];
  if (!lead) return { kind: "silent" };
  return { kind: lead.kind, text: said.map(({ text }) => text).join("\n\n") };
}

function unjudged(cause: string): Answer {
  return { kind: "notice", text: renderUnjudged(cause) };
}
