import { hasEverHadRegistry, verifyInGit } from "../../gate/verify-in-git.ts";
import { type PushedBranch, pushedBranches } from "../../git/hooks.ts";
import { matcherOf } from "../../inputs/glob.ts";
import { isNegated } from "../../registry/normalize.ts";
import { printable } from "../../render/text.ts";
import { renderVerify } from "../../render/verify.ts";
import { CheckpointError } from "../../support/errors.ts";
import type { Context } from "../context.ts";
import { unlessInterrupted } from "../signals.ts";
import { readStandardInput } from "./standard-input.ts";

export interface PushOptions {
  profile: string | undefined;
  /** Globs. Without any, every branch is verified. */
  branches: string[];
}

/** Git's pre-push hook: the gate of each pushed tip, which need not be what is checked out. */
export async function verifyPush(context: Context, options: PushOptions): Promise<number> {
  const { profile, branches } = options;
  const isGuarded = matcherOf(branches.every(isNegated) ? ["**", ...branches] : branches);
  const pushed = pushedBranches((await readStandardInput()).toString());

  const refused: string[] = [];
  for (const tip of pushed.filter(({ branch }) => isGuarded(branch))) {
    const holds = await unlessInterrupted((signal) => mayBePushed(context, tip, profile, signal));
    if (!holds) refused.push(tip.branch);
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
  signal: AbortSignal,
): Promise<boolean> {
  const { folder, env } = context;
  try {
    const report = await verifyInGit(folder, env, { rev: commit, profile, signal, isHook: true });
    context.answer(report, (style) => renderVerify(report, style, false));
    return report.ok;
  } catch (error) {
    if (!(error instanceof CheckpointError)) throw error;
    const isUnchecked = !(await hasEverHadRegistry(folder, commit));
    const cause = isUnchecked ? "it never had a registry, so it was not checked." : error.message;
    context.stderr.line(printable(`checkpoint: ${branch}: ${cause}`));
    return isUnchecked;
  }
}
