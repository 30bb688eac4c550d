import type { CallReader } from "./calls.ts";
import { whyNameIsNoCheck } from "./not-checks.ts";
import { roleOf } from "./roles.ts";
import type { Call, Candidate, Proposal, Role } from "./types.ts";

const MOST_DEPTH = 8;

/**
 * A script that only calls other checks is registered as those, for their own counts and reruns.
 * Of one that cannot be a task, such as `jest && codecov`, the commands that can are kept.
 */
export function partsToRegister(candidate: Candidate, reader: CallReader): Proposal[] {
  const { proposal, calls } = candidate;
  const [first] = calls;
  const { recipe } = first;
  const isBarred = proposal.obstacle ?? whyNameIsNoCheck(recipe?.name ?? "");
  if (!recipe || recipe.isIndivisible || proposal.own || isBarred) return [];
  if (depthOf(candidate) > MOST_DEPTH) return [];

  const parts = flattened(first, reader).filter(({ program }) => program?.role !== "setup");
  const roles = parts.map((part) => roleOf(reader.reach(part)));
  if (!recipe.isWrapper && !isBetterInParts(candidate, reader, roles)) return [];

  const { origin, source, variables = {} } = proposal;
  const assignments = Object.entries(first.variables)
    .filter(([name, value]) => !value.includes("$") && !/^(TOX|NOX|SKIP)/.test(name))
    .map(([name, value]) => `${name}=${value}`);
  const builds: Proposal[] = [];
  return parts.map((call, at) => {
    const command = { ...call.command, words: [...assignments, ...call.command.words] };
    const needs = roles[at] === "test" ? [...builds] : [];
    const part = { command, origin, source, variables, partOf: candidate, needs };
    if (roles[at] === "build") builds.push(part);
    return part;
  });
}

function isBetterInParts(
  candidate: Candidate,
  reader: CallReader,
  roles: (Role | undefined)[],
): boolean {
  const { proposal, calls, leftOut, role } = candidate;
  const [first] = calls;
  if (role === "build" || first.command.needsShell) return false;
  if (leftOut !== undefined) return ["ci", "named"].includes(proposal.origin);

  const onlyCalls =
    Object.keys(first.variables).length === 0 &&
    flattened(first, reader).every(
      (part) => isPlainCall(part) || /^(echo|printf)\b/.test(part.line),
    );
  // In `build:cjs && test:a && build:esm && test:b`, each test is meant for the build before it.
  const hasBuildsFirst =
    !roles.includes("test") || roles.lastIndexOf("build") < roles.indexOf("test");
  return onlyCalls && roles.length > 1 && !roles.includes(undefined) && hasBuildsFirst;
}

function depthOf({ proposal }: Candidate): number {
  let depth = 0;
  for (let whole = proposal.partOf; whole; whole = whole.proposal.partOf) depth++;
  return depth;
}

/** `run-s a b` stands for its two scripts. */
function flattened(call: Call, reader: CallReader): Call[] {
  const isGroup = ({ recipe, command }: Call): boolean =>
    recipe !== undefined &&
    recipe.name === undefined &&
    !recipe.isIndivisible &&
    !command.isRedirected;
  return reader.partsOf(call).flatMap((part) => (isGroup(part) ? reader.partsOf(part) : part));
}

function isPlainCall({ recipe, command, variables }: Call): boolean {
  return recipe?.name !== undefined && !command.needsShell && Object.keys(variables).length === 0;
}
