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
import type { Installation, InstallRequest } from "./types.ts";

const HEADER = "#!/bin/sh\n# Written by: checkpoint hook install git\n";
const MISSING =
  "checkpoint is not installed, so this push cannot be verified. Install checkpoint-runner, or push with --no-verify.";

/** Writes or removes a pre-push hook only if all of it is ours. */
export async function installGitHook(root: string, request: InstallRequest): Promise<Installation> {
  const { isRemoval, isDryRun, flags } = request;
  const workTree = workTreeAround(root);
  if (!workTree) throw new CheckpointError("usage", `${root} is not in git. Run: git init`);
  const path = join(await hooksFolder(workTree.top), "pre-push");
  const folder = pathInside(workTree.top, root) ?? "";
  const line = hookLine(folder, flags);
  const answer = (
    action: Installation["action"],
    commands: string[],
    text: string | null,
  ): Installation => {
    const ok = action !== "occupied";
    return { version: 1, ok, root, host: "git", path, action, dryRun: isDryRun, commands, text };
  };

  const old = readHook(path);
  const ourLines = (old?.text.split(/\r?\n/) ?? []).filter((other) => isLineFor(folder, other));
  const isAllOurs = old?.text === `${HEADER}${ourLines[0]}\n` && !old.isLink;
  if (isRemoval) {
    if (!isAllOurs) return answer(ourLines.length > 0 ? "occupied" : "unchanged", ourLines, null);
    if (!isDryRun) rmSync(path);
    return answer("removed", [], null);
  }
  if (old && !isAllOurs) {
    const hasLine = ourLines.some((other) => other.trim() === line);
    return answer(hasLine ? "unchanged" : "occupied", [line], null);
  }

  const text = `${HEADER}${line}\n`;
  if (!isDryRun) {
    if (old?.text !== text) await writeDurably(path, text);
    chmodSync(path, 0o755);
  }
  return answer(old?.text === text ? "unchanged" : "installed", [line], text);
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
  return `${command} || exit 1`;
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
