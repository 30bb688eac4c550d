import { resolve } from "node:path";
import type { VerifyOptions, VerifyReport } from "../../gate/verify.ts";
import { verdictOf } from "../../render/verdict.ts";
import { CheckpointError } from "../../support/errors.ts";
import { defineCommand } from "../command.ts";
import type { Context } from "../context.ts";
import { flag, list, profileOption, text } from "../options.ts";
import { unlessInterrupted } from "../signals.ts";

export const verifyCommand = defineCommand({
  name: "verify",
  words: "[task..]",
  summary: "Reread every input and log; exit 0 only if the checks hold",
  examples: [
    ["checkpoint verify", "Gate on every required check"],
    ["checkpoint verify lint test", "Gate on these two"],
    ["checkpoint verify --staged", "Judge what is about to be committed"],
    ["checkpoint verify --base origin/main", "Also catch checks that were weakened"],
  ],
  options: {
    profile: profileOption,
    rev: text("REV", "Judge this commit instead of the working tree"),
    staged: flag("Judge the index instead of the working tree"),
    clean: flag("Count only passes that were made in a clean copy"),
    base: text("REF", "Compare the work with its merge base with this ref"),
    scope: list("GLOB", "With --base, let only files that match this glob change (repeatable)"),
    "require-baseline": flag("With --base, shut the gate if the tests cannot be compared"),
    strict: flag("Let findings that only warn shut the gate"),
    allow: list("CODE", "Waive a finding, as CODE or CODE:task (repeatable)"),
    signers: text("FILE", "Accept only passes signed by a key in this allowed_signers file"),
    wait: flag("First wait for the runs that are going on"),
    verbose: flag("List every task and every changed file", "v"),
  },

  async execute({ words: tasks, options }, context) {
    const { rev, staged, base, scope, strict, allow, signers } = options;
    if (staged && rev !== undefined) {
      throw new CheckpointError(
        "usage",
        "--rev and --staged name different content. Give only one.",
      );
    }
    const request: VerifyOptions = {
      tasks,
      profile: context.profile(options.profile),
      base,
      scope,
      clean: options.clean,
      strict,
      requireBaseline: options["require-baseline"],
      allow,
      signers: signers && resolve(context.folder, signers),
      onProgress: context.progress.showHashing,
    };
    if (options.wait) {
      const { waitInTerminal } = await import("../waiting.ts");
      // A commit has a registry of its own, whose names may mean nothing to today's.
      await waitInTerminal(
        context,
        staged || rev !== undefined ? { coversAllTasks: true } : request,
      );
    }
    const report = await unlessInterrupted((signal) =>
      staged || rev !== undefined
        ? inGit(context, { ...request, rev, signal })
        : onDisk(context, { ...request, signal }),
    );

    const { renderVerify } = await import("../../render/verify.ts");
    await context.github?.announce(context, report, verdictOf(report));
    context.answer(report, (style) =>
      renderVerify(report, style, options.verbose || tasks.length > 0),
    );
    return report.ok ? 0 : 1;
  },
});

async function onDisk(context: Context, options: VerifyOptions): Promise<VerifyReport> {
  const { verify } = await import("../../gate/verify.ts");
  return verify(context.project(), options);
}

async function inGit(
  { folder, env }: Context,
  options: VerifyOptions & { rev: string | undefined },
): Promise<VerifyReport> {
  const { verifyInGit } = await import("../../gate/verify-in-git.ts");
  return verifyInGit(folder, env, options);
}
