import { currentBranch } from "../../git/work-tree.ts";
import {
  renderAllowedStop,
  renderAwaited,
  renderReminder,
  renderStartUnknown,
} from "../../render/stop-message.ts";
import { awaitedText } from "../../render/verdict.ts";
import { firstFailingLog } from "../../status/failing-log.ts";
import { lazy } from "../../support/memo.ts";
import type { Answer } from "../hosts.ts";
import { digestFor, lateBaseline, withRegistrySnapshot } from "./baseline.ts";
import {
  blockOrAllow,
  blocksSoFar,
  countAfter,
  countForThisTurn,
  MOST_BLOCKS,
} from "./block-limit.ts";
import { type BlockCount, newConversation } from "./conversation-store.ts";
import type { HookEvent } from "./event.ts";
import { scanFiles } from "./files.ts";
import { gateSince } from "./gate.ts";
import { needlessBlock } from "./needless-block.ts";
import { type GateOptions, gateStateOf, type HookRoot } from "./root.ts";

/** Lets the agent stop if the gate is open, and otherwise sends it back if that can help. */
export async function atStop(
  hookRoot: HookRoot,
  options: GateOptions,
  event: HookEvent,
  room: number,
): Promise<Answer> {
  const { root, project, store, program, agentIs } = hookRoot;
  const { guard } = event;
  const stored = store?.read(project?.layout);
  const conversation = stored ?? newConversation(await lateBaseline(root));
  const baseline = await withRegistrySnapshot(conversation.baseline, hookRoot);
  const save = (count: BlockCount): boolean =>
    store?.write({ ...conversation, baseline, tally: count, owesNotice: false }, project?.layout) ??
    false;
  // The host says that a stop hook has blocked in this turn, so our count should exist.
  const isCountLost = !stored && guard.isExtended === true;

  const files = lazy(() => scanFiles(root, project));
  const state = await gateStateOf(hookRoot, options, (opened) =>
    gateSince(baseline, opened, options, files),
  );
  const gate = { root, branch: await currentBranch(root), program, state };

  if (state.kind === "judged" && state.report.ok) {
    const { tally, owesNotice } = conversation;
    const isAsStored = baseline === stored?.baseline && tally.hasEnded && !owesNotice;
    if (!isAsStored) save({ ...tally, hasEnded: true });
    const awaited = awaitedText(state.report);
    if (awaited) return { kind: "notice", text: renderAwaited(gate, awaited) };
    if (stored && !owesNotice) return { kind: "silent" };
    const text = renderStartUnknown(gate, baseline.commit !== null);
    return { kind: isCountLost || owesNotice ? "notice" : "log", text };
  }

  const isUnchanged =
    baseline.digest !== null && baseline.digest === digestFor(await files(), state);
  if (agentIs !== "here" && isUnchanged) return { kind: "silent" };
  // The user may be editing the main checkout while the agent works in a worktree.
  if (agentIs === "in-another-root")
    return { kind: "notice", text: renderAllowedStop(gate, "left") };

  const count = countForThisTurn(conversation.tally, guard);
  const blocks = blocksSoFar(count, guard);
  const because = needlessBlock({ event, state, registry: project?.registry, blocks });
  if (because) {
    save(countAfter(count, { kind: "allow", because }));
    return { kind: "notice", text: renderAllowedStop(gate, because) };
  }
  const planned = blockOrAllow({ count: isCountLost ? undefined : count, guard, isUnchanged });
  // A block that cannot be counted could be repeated without end.
  const isCounted = save(countAfter(count, planned));
  const step = isCounted ? planned : blockOrAllow({ count: undefined, guard, isUnchanged });
  if (step.kind === "allow") return { kind: "notice", text: renderAllowedStop(gate, step.because) };

  const tasks = state.kind === "judged" ? state.report.tasks : [];
  const log = project && (await firstFailingLog(project, tasks));
  const isLast = step.kind === "block-unchanged" || step.number === MOST_BLOCKS || !isCounted;
  return {
    kind: "block",
    text: renderReminder(
      { ...gate, isUnchanged, isLast, isOutside: agentIs === "outside", log },
      room,
    ),
  };
}
