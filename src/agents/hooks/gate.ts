import { outOfScope } from "../../gate/changed-files.ts";
import { verify } from "../../gate/verify.ts";
import { weakenedSince } from "../../gate/weakening/since-snapshot.ts";
import type { Change } from "../../git/changes.ts";
import { compareWithManifest, parseManifest } from "../../inputs/manifest.ts";
import type { Project } from "../../project/project.ts";
import type { StatusReport } from "../../status/status-report.ts";
import { CheckpointError } from "../../support/errors.ts";
import type { Baseline } from "./conversation-store.ts";
import type { Files } from "./files.ts";
import type { GateOptions } from "./root.ts";

/**
 * `verify` with the stat cache, and what the conversation has done to the registry and outside
 * its scope. What is not known of its start is taken from the commit that was checked out then.
 */
export async function gateSince(
  { commit, registry, inherited, manifest }: Baseline,
  project: Project,
  { profile, base: chosenBase, scope = [] }: GateOptions,
  files: () => Promise<Files>,
): Promise<StatusReport> {
  // Changes outside the scope are found from the start's manifest if there is one, else from git.
  const filesAtStart = chosenBase === undefined && scope.length > 0 ? manifest : null;
  const scopeInGit = filesAtStart === null ? scope : [];
  const needsCommit = registry === null || scopeInGit.length > 0;
  const base = chosenBase ?? (needsCommit && commit !== null ? commit : undefined);
  if (base === undefined && scopeInGit.length > 0) {
    const message =
      "--scope has nothing to compare with: the start of this conversation is not on record, and " +
      "the registry is in no commit. Give the start hook the same flags, and begin a new conversation.";
    throw new CheckpointError("usage", message);
  }

  const report = await verify(project, { profile, base, scope: scopeInGit, useStatCache: true });
  const atStart = inherited ?? registry;
  const sinceStart = [
    ...(atStart === null ? [] : await weakenedSince(project, atStart, { profile })),
    ...(filesAtStart === null ? [] : outOfScope(changesFrom(filesAtStart, await files()), scope)),
  ];
  const notYetReported = sinceStart.filter(
    ({ task, message }) =>
      !report.findings.some((it) => it.task === task && it.message === message),
  );
  const findings = [...notYetReported, ...report.findings];
  return { ...report, ok: report.ok && sinceStart.length === 0, findings };
}

function changesFrom(manifest: string, now: Files): Change[] {
  const { added, removed, modified } = compareWithManifest([manifest], parseManifest(now.manifest));
  return [
    ...modified.map(({ after: { path } }): Change => ({ path, change: "modified" })),
    ...added.map((path): Change => ({ path, change: "added" })),
    ...removed.map((path): Change => ({ path, change: "removed" })),
  ];
}
