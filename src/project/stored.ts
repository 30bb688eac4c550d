import { existsSync } from "node:fs";
import { join, relative, sep } from "node:path";
import type { CheckoutOptions } from "../git/checkout.ts";
import { type GitEntry, listEntries, type StoredContent, stagedContent } from "../git/content.ts";
import { type Repository, repositoryAround, requireCommit } from "../git/revisions.ts";
import { withGitTree } from "../inputs/git-tree.ts";
import type { FileTree } from "../inputs/tree.ts";
import { readTreeText } from "../inputs/tree-text.ts";
import { parseRegistry } from "../registry/load.ts";
import { existingFolder } from "../registry/root.ts";
import { REGISTRY_PATH } from "../registry/types.ts";
import { CheckpointError, causeOf } from "../support/errors.ts";
import { foldersUpFrom, pathInside } from "../support/paths.ts";
import { commandLine } from "../support/text.ts";
import { type Project, projectWith } from "./project.ts";

/** Which files a verdict is about. */
export type Judged =
  { kind: "working-tree" } | { kind: "index" } | { kind: "commit"; rev: string; commit: string };

/** A project whose files and registry come from a commit or the index, and its records from disk. */
export interface StoredProject {
  project: Project;
  tree: FileTree;
  content: StoredContent;
  judged: Judged;
  /** "the index", or "commit 1a2b3c4". */
  label: string;
}

export interface StoredChoice extends CheckoutOptions {
  /** Without it, the index. */
  rev?: string | undefined;
}

/** Starts from a folder and not from a project, since the registry on disk may be broken. */
export async function withStoredProject<T>(
  start: string,
  env: NodeJS.ProcessEnv,
  { rev, within, signal }: StoredChoice,
  work: (stored: StoredProject) => Promise<T>,
): Promise<T> {
  const folder = existingFolder(start);
  const around = await repositoryAround(folder);
  const target = await targetOf(around, env, rev);
  const entries = await listEntries(around, target.content);
  const { root, prefix } = rootAmong(folder, around, entries);

  const open = async (tree: FileTree): Promise<T> => {
    // A read that was stopped says nothing about the registry.
    const text = await registryInGit(root, tree, target.label).finally(() =>
      signal?.throwIfAborted(),
    );
    if (text === null) {
      const message = `No ${prefix}${REGISTRY_PATH} in ${target.label}, so it has no checks. ${adviceOnNoRegistry(folder, root, target.judged)}`;
      throw new CheckpointError("no-registry", message);
    }
    const registry = parseRegistry(text, `${REGISTRY_PATH} in ${target.label}`);
    return work({ ...target, project: projectWith(root, registry, env), tree });
  };
  return withGitTree({ ...around, prefix }, root, entries, open, { within, signal });
}

function adviceOnNoRegistry(folder: string, root: string, judged: Judged): string {
  const onDisk = join(root, REGISTRY_PATH);
  if (!existsSync(onDisk)) return "Create one with: checkpoint init";
  const add = commandLine(["git", "add", relative(folder, onDisk).replaceAll(sep, "/")]);
  if (judged.kind === "index") return `Stage it with: ${add}`;
  return `Name a commit that has it, or make one with: ${add} && git commit`;
}

export async function registryInGit(
  root: string,
  tree: FileTree,
  label: string,
): Promise<string | null> {
  try {
    const file = await readTreeText(tree, root, REGISTRY_PATH);
    // Ignored files come from disk, and are no part of what git holds.
    return file && !file.node.isIgnored ? file.text : null;
  } catch (error) {
    if (error instanceof CheckpointError) throw error;
    const message = `Cannot read ${REGISTRY_PATH} in ${label}: ${causeOf(error)}. It must be a JSON file of at most 4 MiB inside the root.`;
    throw new CheckpointError("invalid-registry", message);
  }
}

async function targetOf(
  repository: Repository,
  env: NodeJS.ProcessEnv,
  rev: string | undefined,
): Promise<Pick<StoredProject, "content" | "judged" | "label">> {
  if (rev === undefined) {
    return {
      content: stagedContent(repository, env),
      judged: { kind: "index" },
      label: "the index",
    };
  }
  const commit = await requireCommit(repository, rev);
  const label = `commit ${commit.slice(0, 7)}`;
  return { content: { kind: "commit", commit }, judged: { kind: "commit", rev, commit }, label };
}

/** A registry that is not yet committed also ends the search, or an outer project would be judged. */
function rootAmong(
  folder: string,
  { top }: Repository,
  entries: readonly GitEntry[],
): { root: string; prefix: string } {
  const held = new Set(entries.map(({ path }) => path));
  for (const root of foldersUpFrom(folder)) {
    const path = pathInside(top, root);
    if (!path) break;
    const prefix = `${path}/`;
    if (held.has(prefix + REGISTRY_PATH) || existsSync(join(root, REGISTRY_PATH)))
      return { root, prefix };
  }
  return { root: top, prefix: "" };
}
