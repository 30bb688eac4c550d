import { renderUnjudged } from "../../render/stop-message.ts";
import { messageOf } from "../../support/errors.ts";
import type { Answer, HostName, Moment } from "../hosts.ts";
import { type HookEvent, parseEvent } from "./event.ts";
import { type GateChoices, type Visit, visitFrom } from "./visit.ts";

/** In characters, for all roots together. Codex shortens what is much longer than the second. */
const ROOM = { start: 1990, stop: 8000 };

export interface HookCall {
  host: HostName;
  moment: Moment;
  input: Uint8Array;
  /** Judged if the event names no folder. */
  folder: string;
  env: NodeJS.ProcessEnv;
  choices: GateChoices;
}

/** Never throws: a host takes a crash either for a pass or for an order to try again. */
export async function answerHook(call: HookCall): Promise<Answer> {
  const event = parseEvent(call.input);
  if (!event) return unjudged("its standard input is not a JSON event that it can read.");
  if (call.moment === "stop" && event.isCutShort) return { kind: "silent" };
  try {
    const visits = visitsFor(call, event);
    const room = Math.floor(ROOM[call.moment] / visits.length) - 2;
    const answers: Answer[] = [];
    for (const visit of visits) answers.push(await answerIn(visit, call, event, room));
    return together(answers);
  } catch (error) {
    return unjudged(messageOf(error));
  }
}

/** An editor's workspace may hold several roots. */
function visitsFor({ host, folder, env }: HookCall, event: HookEvent): Visit[] {
  const conversation = event.conversation && `${host} ${event.conversation}`;
  const folders = event.folders.length > 0 ? event.folders : [folder];
  const visits = folders.flatMap((start) => visitFrom(start, conversation, env) ?? []);
  return [...new Map(visits.map((visit) => [visit.root, visit])).values()];
}

async function answerIn(
  visit: Visit,
  { moment, choices }: HookCall,
  event: HookEvent,
  room: number,
): Promise<Answer> {
  if (moment === "start") return (await import("./start.ts")).atStart(visit, choices, event, room);
  return (await import("./stop.ts")).atStop(visit, choices, event, room);
}

function together(answers: Answer[]): Answer {
  const spoken = answers.filter((answer) => answer.kind !== "silent");
  const first = (kind: Answer["kind"]): Answer | undefined =>
    spoken.find((answer) => answer.kind === kind);
  const lead = first("block") ?? first("notice") ?? spoken[0];
  if (!lead) return { kind: "silent" };
  return { kind: lead.kind, text: spoken.map(({ text }) => text).join("\n\n") };
}

function unjudged(cause: string): Answer {
  return { kind: "notice", text: renderUnjudged(cause) };
}
