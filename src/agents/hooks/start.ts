import { currentBranch } from "../../git/work-tree.ts";
import { listGuides } from "../../guides/guide.ts";
import { renderBrief } from "../../render/brief.ts";
import { status } from "../../status/status.ts";
import type { Answer } from "../hosts.ts";
import { baselineAtStart, lateBaseline } from "./baseline.ts";
import type { HookEvent } from "./event.ts";
import { newMemory } from "./memory.ts";
import { type GateChoices, projectOf, standingOf, type Visit } from "./visit.ts";

/** Notes how things stand, and tells the agent. */
export async function atStart(
  visit: Visit,
  choices: GateChoices,
  { isMidway }: HookEvent,
  room: number,
): Promise<Answer> {
  const { root, store, program } = visit;
  const { profile, scope = [] } = choices;
  const project = projectOf(visit);
  const standing = await standingOf(visit, choices, (opened) => status(opened, { profile }));

  // Resuming or compacting starts the same conversation again, and must not excuse what it did.
  if (store && !store.recall(project?.layout)) {
    const baseline = isMidway
      ? await lateBaseline(root)
      : await baselineAtStart(visit, standing, scope.length > 0);
    store.keep(newMemory(baseline), project?.layout);
  }

  const listed = project && standing.kind === "judged" && (await listGuides(project, { profile }));
  const guides = listed
    ? listed.guides.filter(({ enabled }) => enabled).map(({ path }) => path)
    : [];
  const brief = { root, branch: await currentBranch(root), program, standing, guides, scope };
  return { kind: "brief", text: renderBrief(brief, room) };
}
