import { existsSync } from "node:fs";
import { type PushedBranch, pushedBranches } from "../../git/hooks.ts";
import { matcherOf } from "../../inputs/glob.ts";
import { verifyInGit } from "../../project/verify-in-git.ts";
import { isNegated } from "../../registry/normalize.ts";
import { printable } from "../../render/text.ts";
import { renderVerify } from "../../render/verify.ts";
import { CheckpointError } from "../../support/errors.ts";
import type { Context } from "../context.ts";
import { readStandardInput } from "./standard-input.ts";

export interface PushChoices {
  profile: string | undefined;
  /** Globs. Without any, every branch is verified. */
  branches: string[];
}

/** Git's pre-push hook: the gate of each pushed tip, which need not be what is checked out. */
export async function verifyPush(context: Context, choices: PushChoices): Promise<number> {
  const { profile, branches } = choices;
  const isGuarded = matcherOf(branches.every(isNegated) ? ["**", ...branches] : branches);
  const pushed = pushedBranches((await readStandardInput()).toString());

  const refused: string[] = [];
  for (const tip of pushed.filter(({ branch }) => isGuarded(branch))) {
    if (!(await mayBePushed(context, tip, profile))) refused.push(tip.branch);
  }
  if (refused.length === 0) return 0;
  context.stderr.line(
    `checkpoint: nothing was pushed; NOT VERIFIED: ${printable(refused.join(", "))}. ` +
      "To hand over unfinished work, push with --no-verify.",
  );
  return 1;
}

async function mayBePushed(
  context: Context,
  { branch, commit }: PushedBranch,
  profile: string | undefined,
): Promise<boolean> {
  try {
    const report = await verifyInGit(context.folder, context.env, { rev: commit, profile });
    context.answer(report, (style) => renderVerify(report, style, false));
    return report.ok;
  } catch (error) {
    if (!(error instanceof CheckpointError)) throw error;
    // A branch of web pages has no checks, and a hooks folder may serve other repositories too.
    const isUnchecked = error.code === "no-registry" || !existsSync(context.folder);
    const cause = isUnchecked ? "it has no registry, so it was not checked." : error.message;
    context.stderr.line(printable(`checkpoint: ${branch}: ${cause}`));
    return isUnchecked;
  }
}
