import type { Registry } from "../../registry/types.ts";
import type { GateState } from "../../render/brief.ts";
import type { StatusReport, TaskStatus } from "../../status/status-report.ts";
import type { HookEvent } from "./event.ts";

export type NeedlessBlock = "planning" | "subagent" | "running" | "not-for-agent" | "admitted";

interface Stop {
  event: HookEvent;
  state: GateState;
  registry: Registry | undefined;
  /** How many times in a row the agent has been sent back already. */
  blocks: number;
}

/** Why sending the agent back to a shut gate would not help, if it would not. */
export function needlessBlock({ event, state, registry, blocks }: Stop): NeedlessBlock | undefined {
  if (event.isPlanning) return "planning";
  if (event.awaits === "subagent") return "subagent";
  if (blocks > 0 && event.admitsUnverified) return "admitted";
  if (state.kind === "broken" || needsMending(state.report)) return undefined;

  const { tasks } = state.report;
  const open = tasks.filter(({ demanded, status }) => demanded && status !== "passed");
  if (open.length === 0) return undefined;
  const isBeyondAgent = ({ name, nextStep }: TaskStatus): boolean =>
    registry?.tasks.get(name)?.manual === true || nextStep?.kind === "pull";
  if (open.every(isBeyondAgent)) return "not-for-agent";
  if (event.awaits === "checks") return "running";
  // Nothing will wake this agent, so it is told once how to wait for the result.
  return blocks > 0 && open.some(({ status }) => status === "running") ? "running" : undefined;
}

/** Whether there is something to do that no running check will settle. */
function needsMending({ tasks, findings }: StatusReport): boolean {
  return (
    findings.some(({ effect }) => effect === "blocks") ||
    tasks.some(({ demanded, status }) => demanded && status === "failed")
  );
}
