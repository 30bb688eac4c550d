import { currentBranch } from "../../git/work-tree.ts";
import { renderLetGo, renderReminder, renderStartUnknown } from "../../render/stop-message.ts";
import { firstFailingLog } from "../../status/failing-log.ts";
import { lazy } from "../../support/memo.ts";
import type { Answer } from "../hosts.ts";
import { completed, digestFor, lateBaseline } from "./baseline.ts";
import type { HookEvent } from "./event.ts";
import { lookAtFiles } from "./files.ts";
import { gateSince } from "./gate.ts";
import { newMemory } from "./memory.ts";
import { MOST_BLOCKS, nextStep, type Tally, tallyAfter, tallyNow } from "./patience.ts";
import { type GateChoices, projectOf, standingOf, type Visit } from "./visit.ts";

/** Lets the agent stop if the gate is open, and otherwise sends it back, though not for ever. */
export async function atStop(
  visit: Visit,
  choices: GateChoices,
  { guard }: HookEvent,
  room: number,
): Promise<Answer> {
  const { root, store, program } = visit;
  const project = projectOf(visit);
  const recalled = store?.recall(project?.layout);
  const memory = recalled ?? newMemory(await lateBaseline(root));
  const baseline = await completed(memory.baseline, visit);
  const keep = (tally: Tally): boolean =>
    store?.keep({ ...memory, baseline, tally }, project?.layout) ?? false;
  // We have been called in this turn already, and ought to remember it.
  const hasForgotten = !recalled && guard.isExtended === true;

  const files = lazy(() => lookAtFiles(root, project));
  const standing = await standingOf(visit, choices, (opened) =>
    gateSince(baseline, opened, choices, files),
  );
  const gate = { root, branch: await currentBranch(root), program, standing };

  if (standing.kind === "judged" && standing.report.ok) {
    const isAsKept = baseline === recalled?.baseline && memory.tally.hasEnded;
    if (!isAsKept) keep({ ...memory.tally, hasEnded: true });
    if (recalled) return { kind: "silent" };
    const text = renderStartUnknown(gate, baseline.commit !== null);
    return { kind: hasForgotten ? "notice" : "aside", text };
  }

  const isUnchanged =
    baseline.digest !== null && baseline.digest === digestFor(await files(), standing);
  const tally = tallyNow(memory.tally, guard);
  const planned = nextStep({ tally: hasForgotten ? undefined : tally, guard, isUnchanged });
  // A block that cannot be counted could be repeated without end.
  const isCounted = keep(tallyAfter(tally, planned));
  const step = isCounted ? planned : nextStep({ tally: undefined, guard, isUnchanged });
  if (step.kind === "let-go") return { kind: "notice", text: renderLetGo(gate, step.because) };

  const tasks = standing.kind === "judged" ? standing.report.tasks : [];
  const log = project && (await firstFailingLog(project, tasks));
  const isLast = step.kind === "block-unchanged" || step.number === MOST_BLOCKS || !isCounted;
  return { kind: "block", text: renderReminder({ ...gate, isUnchanged, isLast, log }, room) };
}
