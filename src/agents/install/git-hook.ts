import { chmodSync, lstatSync, rmSync } from "node:fs";
import { join } from "node:path";
import { hooksFolder } from "../../git/hooks.ts";
import { workTreeAround } from "../../git/work-tree.ts";
import { REGISTRY_PATH } from "../../registry/types.ts";
import { writeDurably } from "../../store/durable.ts";
import { CheckpointError, causeOf } from "../../support/errors.ts";
import { readIfPresent } from "../../support/files.ts";
import { pathInside } from "../../support/paths.ts";
import { commandLine } from "../../support/text.ts";
import { launcherFor } from "./launcher.ts";
import type { Installation, InstallRequest, ManualEdit } from "./types.ts";

const HEADER = "#!/bin/sh\n# Written by: checkpoint hook install git\n";
const MISSING =
  "checkpoint is not installed, so this push cannot be verified. Install checkpoint-runner, or push with --no-verify.";

const SAVE_REFS = 'checkpoint_refs=$(mktemp) && cat >"$checkpoint_refs"';
/** Git LFS never writes its own hook over ours, and without one a push uploads no object. */
const LFS_LINE =
  '[ ! -d "$(git rev-parse --git-common-dir)/lfs/objects" ] || git lfs pre-push "$@"\n';
/** Commands that are known to use up the list of refs, after which our line would verify nothing. */
const READS_REFS = /^[^#]*(\bgit[ -]lfs pre-push\b|\b(read|cat|xargs|pre.commit|lefthook)\b)/;
const SHELL_SCRIPT = /^(?!#!)|^#!.*\b(ba|da|k|z|a)?sh\b/;

/** Writes or removes a pre-push hook only if all of it is ours. */
export async function installGitHook(root: string, request: InstallRequest): Promise<Installation> {
  const { isRemoval, isDryRun, isGlobal, flags } = request;
  const workTree = workTreeAround(root);
  if (!workTree) throw new CheckpointError("usage", `${root} is not in git. Run: git init`);
  const hooks = await hooksFolder(workTree);
  const path = join(hooks.location, "pre-push");
  const folder = pathInside(workTree.top, root) ?? "";
  const line = hookLine(folder, flags);
  const answer = (
    action: Installation["action"],
    commands: string[],
    text: string | null = null,
  ): Installation => {
    const ok = action !== "occupied" && action !== "declined";
    const file = { path, shared: hooks.isShared };
    return { version: 1, ok, root, host: "git", ...file, action, dryRun: isDryRun, commands, text };
  };
  const byHand = (edit: ManualEdit, commands: string[]): Installation => ({
    ...answer("occupied", commands),
    edit,
  });

  const old = readHook(path);
  const lines = old?.text.split(/\r?\n/) ?? [];
  const ourLines = lines.filter((other) => isLineFor(folder, other));
  const isAllOurs = old?.text.replace(LFS_LINE, "") === `${HEADER}${ourLines[0]}\n` && !old.isLink;
  if (isRemoval) {
    if (!isAllOurs)
      return ourLines.length > 0 ? byHand("remove", ourLines) : answer("unchanged", []);
    if (!isDryRun) rmSync(path);
    return answer("removed", []);
  }
  if (old && !isAllOurs) {
    if (old.text.includes("\0") || !SHELL_SCRIPT.test(old.text))
      return byHand("wrap", ["#!/bin/sh", line, 'exec "$0.local" "$@"']);
    if (ourLines.length === 0) return byHand("add", [line]);
    const isInPlace = ourLines.every((other) => other.trim() === line) && seesRefs(lines, line);
    return isInPlace ? answer("unchanged", [line]) : byHand("replace", [line]);
  }

  const text = `${HEADER}${line}\n${LFS_LINE}`;
  if (hooks.isShared && !isGlobal && old?.text !== text)
    return answer("declined", [
      commandLine(["git", "config", "core.hooksPath", hooks.ownLocation]),
    ]);
  if (!isDryRun) {
    if (old?.text !== text) await writeDurably(path, text);
    chmodSync(path, 0o755);
  }
  return answer(old?.text === text ? "unchanged" : "installed", [line], text);
}

/** Another project's line may come first, since it hands the refs on. */
function seesRefs(lines: string[], line: string): boolean {
  const above = lines.slice(0, lines.map((other) => other.trim()).indexOf(line));
  return above.every((other) => other.includes(SAVE_REFS) || !READS_REFS.test(other));
}

/** Git starts hooks at the top of the work tree, and the project may lie below it. */
function hookLine(folder: string, flags: string[]): string {
  // The folder is the fifth argument, which spares quoting it inside the script.
  const root = folder === "" ? "$PWD" : "$PWD/$5";
  const command = launcherFor({
    searchFrom: [`"${root}"`],
    // A hooks folder may serve other repositories too, which need not have checkpoint.
    otherwise:
      `{ [ $? = 127 ] || exit 1; [ -e "${root}/${REGISTRY_PATH}" ] || exit 0; ` +
      `echo "${MISSING}" >&2; exit 1; }`,
    args: [...wordsFor(folder), ...flags],
  });
  // Stdin can be read once. It is reopened from a copy, or Git LFS would find nothing to upload.
  const restore = 'exec <"$checkpoint_refs" && rm "$checkpoint_refs"';
  const fail = '{ rm -f "$checkpoint_refs"; exit 1; }';
  return `${SAVE_REFS} && ${command} <"$checkpoint_refs" && ${restore} || ${fail}`;
}

function wordsFor(folder: string): string[] {
  return ["hook", "git", "pre-push", ...(folder === "" ? [] : ["-C", `./${folder}`])];
}

/** Whatever its flags. A repository may hold several projects, each with a line of its own. */
function isLineFor(folder: string, line: string): boolean {
  const [, flags] = line.split(`' checkpoint ${commandLine(wordsFor(folder))} `);
  return flags !== undefined && !flags.startsWith("-C ") && !line.trimStart().startsWith("#");
}

function readHook(path: string): { text: string; isLink: boolean } | undefined {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    const bytes = readIfPresent(path, { followLink: true });
    return stats && { text: bytes?.toString() ?? "", isLink: stats.isSymbolicLink() };
  } catch (error) {
    throw new CheckpointError(
      "invalid-settings",
      `Cannot read ${path}: ${causeOf(error)}. Git's hooks must be in a folder; see: git config core.hooksPath`,
    );
  }
}
