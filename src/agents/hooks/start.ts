import { currentBranch } from "../../git/work-tree.ts";
import { listGuides } from "../../guides/guide.ts";
import { renderBrief } from "../../render/brief.ts";
import { status } from "../../status/status.ts";
import type { Answer } from "../hosts.ts";
import { baselineAtStart, midwayBaseline } from "./baseline.ts";
import { newConversation } from "./conversation-store.ts";
import type { HookEvent } from "./event.ts";
import { type GateOptions, gateStateOf, type HookRoot } from "./root.ts";

/** Stores the baseline that the stop hook compares with, and briefs the agent. */
export async function atStart(
  hookRoot: HookRoot,
  options: GateOptions,
  { isMidway }: HookEvent,
  room: number,
): Promise<Answer> {
  const { root, project, store, program } = hookRoot;
  const { profile, scope = [] } = options;
  const state = await gateStateOf(hookRoot, options, (opened) => status(opened, { profile }));

  // A resume or a compaction also fires this hook. A new baseline then would hide earlier weakenings.
  if (store && !store.read(project?.layout)) {
    const baseline = isMidway
      ? await midwayBaseline(hookRoot)
      : await baselineAtStart(hookRoot, state, scope.length > 0);
    const owesNotice = isMidway && baseline.commit === null && !baseline.inherited;
    store.write({ ...newConversation(baseline), owesNotice }, project?.layout);
  }

  const listed = project && state.kind === "judged" && (await listGuides(project, { profile }));
  const guides = listed
    ? listed.guides.filter(({ enabled }) => enabled).map(({ path }) => path)
    : [];
  const brief = { root, branch: await currentBranch(root), program, state, guides, scope };
  return { kind: "brief", text: renderBrief(brief, room) };
}
