import { existsSync } from "node:fs";
import { join } from "node:path";
import { isLinkedWorktree, workTreeAt } from "../../git/work-tree.ts";
import { findExecutable } from "../../platform/index.ts";
import { type Project, projectAt } from "../../project/project.ts";
import { existingFolder } from "../../registry/root.ts";
import { REGISTRY_PATH } from "../../registry/types.ts";
import type { Standing } from "../../render/brief.ts";
import type { StatusReport } from "../../status/status-report.ts";
import { messageOf } from "../../support/errors.ts";
import { foldersUpFrom } from "../../support/paths.ts";
import { MemoryStore } from "./memory.ts";

export interface GateChoices {
  profile?: string | undefined;
  base?: string | undefined;
  scope?: string[] | undefined;
  /** What is wrong with the hook's own arguments, if anything. */
  mistake?: string | undefined;
}

type Opened = { kind: "project"; project: Project } | { kind: "broken"; problem: string };

/** One hook call's view of one root. */
export interface Visit {
  root: string;
  opened: Opened;
  /** Absent if the host names no conversation. */
  store: MemoryStore | undefined;
  /** How to start this program, where `checkpoint` would not. */
  program: string | undefined;
}

/**
 * The nearest root, within the work tree. A folder that this conversation has known as a root
 * still is one, so neither deleting the registry nor stopping in a submodule leads out of it.
 */
export function visitFrom(
  start: string,
  conversation: string | undefined,
  env: NodeJS.ProcessEnv,
): Visit | undefined {
  let isInWorkTree = true;
  for (const root of foldersUpFrom(existingFolder(start))) {
    const store = conversation === undefined ? undefined : new MemoryStore(root, conversation, env);
    if ((isInWorkTree && existsSync(join(root, REGISTRY_PATH))) || store?.recall()) {
      const program = findExecutable("checkpoint", root, env) ? undefined : process.argv[1];
      return { root, opened: open(root, env), store, program };
    }
    const workTree = workTreeAt(root);
    // A linked worktree is another copy, and no part of the project that it lies in.
    if (workTree && isLinkedWorktree(workTree)) break;
    if (workTree) isInWorkTree = false;
  }
  return undefined;
}

export function projectOf({ opened }: Visit): Project | undefined {
  return opened.kind === "project" ? opened.project : undefined;
}

/** A project that cannot be judged is reported like one that fails, never passed over. */
export async function standingOf(
  { opened }: Visit,
  { mistake }: GateChoices,
  judge: (project: Project) => Promise<StatusReport>,
): Promise<Standing> {
  if (mistake !== undefined) return { kind: "broken", problem: `The hook's command: ${mistake}` };
  if (opened.kind === "broken") return opened;
  try {
    return { kind: "judged", report: await judge(opened.project) };
  } catch (error) {
    return { kind: "broken", problem: messageOf(error) };
  }
}

function open(root: string, env: NodeJS.ProcessEnv): Opened {
  try {
    return { kind: "project", project: projectAt(root, env) };
  } catch (error) {
    return { kind: "broken", problem: messageOf(error) };
  }
}
