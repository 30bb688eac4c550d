import { append } from "../../support/lists.ts";
import { listOf } from "../../support/text.ts";
import { type CallReader, stepsAmong } from "./calls.ts";
import { candidateFor } from "./definition.ts";
import { missingProgram, obstacleTo } from "./obstacles.ts";
import { partsToRegister } from "./parts.ts";
import { roleOf, wordsOf } from "./roles.ts";
import { type Candidate, ORIGINS, type Proposal } from "./types.ts";

/** CI runs such scripts before its checks or after them. They write files that we do not know. */
const PREPARING_WORD =
  /^(install|setup|bootstrap|init|prepare|prepack|gen|generate|codegen|download|docs?|dist|pack|package|report|version|migrate|seed)$/;

/**
 * A candidate for each proposal, and for each part of one that is better run in parts. Those that
 * cannot be tasks say why in `leftOut`.
 */
export function candidatesFor(proposals: Proposal[], reader: CallReader): Candidate[] {
  const byCommand = new Map<string, Candidate>();
  const byProposal = new Map<Proposal, Candidate>();
  // The list grows as it is read. Parts go before weaker proposals, so the strongest origin counts.
  const queue = proposals.toSorted((a, b) => rankOf(a) - rankOf(b));
  for (const [at, proposal] of queue.entries()) {
    const calls = reader.reach(reader.read(proposal.command));
    if (!proposal.own && (calls[0].program?.role === "setup" || calls[0].words.length === 0))
      continue;
    const candidate = candidateFor(proposal, calls);
    const key = keyOf(candidate);
    const earlier = byCommand.get(key);
    byProposal.set(proposal, earlier ?? candidate);
    if (earlier) {
      if (proposal.role) earlier.role = proposal.role;
      continue;
    }
    byCommand.set(key, candidate);

    candidate.leftOut =
      obstacleTo(proposal, calls) ?? whyUnknown(candidate) ?? whyMissing(candidate);
    const parts = partsToRegister(candidate, reader);
    if (parts.length === 0) continue;
    const names = parts.map(({ command }) => reader.read(command).recipe?.name ?? "");
    candidate.leftOut ??= `it only calls ${listOf(names)}`;
    append(queue, [...parts, ...queue.splice(at + 1)]);
  }

  for (const [{ needs = [] }, candidate] of byProposal) {
    const needed = needs.flatMap((need) => byProposal.get(need) ?? []);
    append(
      candidate.needs,
      needed.filter((need) => need !== candidate),
    );
  }
  return [...byCommand.values()];
}

export function notInstalled(program: string): string {
  return `${program} is not installed; install it, and run init again`;
}

function rankOf({ origin, obstacle }: Proposal): number {
  return obstacle ? ORIGINS.length : ORIGINS.indexOf(origin);
}

/** A job that we cannot run, such as one for Windows, must not speak for a script that we can. */
function keyOf({ folder, definition, proposal, calls }: Candidate): string {
  const isBarred = Boolean(proposal.obstacle ?? calls[0].command.needsShell);
  return JSON.stringify([
    folder.path,
    definition.argv,
    calls[0].variables,
    isBarred,
    proposal.own?.role,
  ]);
}

function whyUnknown({ proposal, calls }: Candidate): string | undefined {
  const [{ recipe, program }] = calls;
  if (proposal.own || proposal.role || program) return undefined;
  if (!recipe) return "it is not known to be a check";

  const role = roleOf(calls);
  if (role === undefined && recipe.commands.length > 0 && stepsAmong(calls).length === 0) {
    return "it checks nothing";
  }
  const preparing = wordsOf(recipe.name ?? "").find((word) => PREPARING_WORD.test(word));
  // `test-setup` has only its name to make it a test.
  const isSetup =
    /[:_-](setup|install|init)$/.test(recipe.name ?? "") &&
    !stepsAmong(calls).some((call) => call.program);
  const mayPrepare =
    role === undefined || isSetup || (role === "build" && proposal.origin !== "ci");
  if (preparing && mayPrepare) return `"${preparing}" marks it as no check`;
  // A script named `mocha` or `knip` is known by its program.
  const isCheck = role !== undefined && role !== "build";
  if (recipe.mayPrepare && !isCheck) return "it is not known to be a check";
  return proposal.origin === "none" && !isCheck
    ? "neither its name nor CI marks it as a check"
    : undefined;
}

function whyMissing({ definition, calls, proposal }: Candidate): string | undefined {
  const isBuiltFirst = proposal.own !== undefined && definition.argv[0]?.startsWith("./");
  const missing =
    proposal.isPrerequisite || isBuiltFirst ? undefined : missingProgram(definition.argv, calls);
  return missing && notInstalled(missing);
}
