import { commandLine, shorten } from "../../support/text.ts";
import { kept } from "./choose.ts";
import { alreadyRunBy } from "./run-once.ts";
import type { Call, Candidate, Proposal, Skipped } from "./types.ts";

/** What was seen and is not registered, each thing once, with the reason. */
export function listLeftOut(all: Candidate[]): Skipped[] {
  const registered = kept(all);
  const runners = new Map(
    registered.flatMap((task) => task.calls.map((call) => [keyOf(call), task.name])),
  );
  // CI may run on Windows what it also runs on Linux, and a default may repeat the project's own.
  const listed = new Set(
    registered.flatMap(({ calls, name, folder }) => [keyOf(calls[0]), `${folder.path} ${name}`]),
  );
  for (const { calls, proposal } of all) {
    if (isStandIn(calls[0], proposal)) listed.add(keyOf(calls[0]));
  }
  const weakestLast = all.toSorted(
    (a, b) => Number(Boolean(a.proposal.obstacle)) - Number(Boolean(b.proposal.obstacle)),
  );

  return weakestLast.flatMap((candidate) => {
    const { leftOut, proposal, calls, folder, name } = candidate;
    const [first] = calls;
    const isListed =
      listed.has(keyOf(first)) ||
      (leftOut === proposal.partOf?.leftOut && !proposal.partOf?.calls[0].recipe?.isWrapper) ||
      (proposal.origin === "default" && listed.has(`${folder.path} ${name}`));
    if (leftOut === undefined || proposal.isPrerequisite || isListed) return [];
    listed.add(keyOf(first));
    const runner = runners.get(keyOf(first));
    const reason = runner === undefined ? leftOut : alreadyRunBy([runner]);
    return { name: labelOf(candidate), source: proposal.source, reason };
  });
}

/** Its commands were weighed in its place, as those of `tox` are. */
function isStandIn({ recipe }: Call, { obstacle }: Proposal): boolean {
  return Boolean(recipe?.isWrapper) && recipe?.commands.length !== 0 && !obstacle;
}

function keyOf({ folder, recipe, words }: Call): string {
  return JSON.stringify([folder.path, recipe?.argv ?? words]);
}

function labelOf({ name, calls: [first], proposal }: Candidate): string {
  const { recipe, words, folder } = first;
  const hasArguments = words.includes("--");
  if (proposal.name ?? (recipe?.name && !hasArguments)) return name;
  const place = folder.path !== "." && folder.files.length > 0 ? ` (in ${folder.path})` : "";
  return shorten(commandLine(words).replaceAll("\n", " "), 60) + place;
}
