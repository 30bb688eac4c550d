import { existsSync } from "node:fs";
import { join } from "node:path";
import { isLinkedWorktree, workTreeAt } from "../../git/work-tree.ts";
import { findExecutable } from "../../platform/index.ts";
import { typedOwnProgram } from "../../platform/own-program.ts";
import { type Project, projectAt } from "../../project/project.ts";
import { existingFolder } from "../../registry/root.ts";
import { REGISTRY_PATH } from "../../registry/types.ts";
import type { GateState } from "../../render/brief.ts";
import { seenFromHook } from "../../status/hook-view.ts";
import type { StatusReport } from "../../status/status-report.ts";
import { messageOf } from "../../support/errors.ts";
import { foldersUpFrom } from "../../support/paths.ts";
import { ConversationStore } from "./conversation-store.ts";

export interface GateOptions {
  profile?: string | undefined;
  base?: string | undefined;
  scope?: string[] | undefined;
  /** What is wrong with the hook's own arguments, if anything. */
  mistake?: string | undefined;
}

type Opened = { project: Project } | { project: undefined; problem: string };

/** A project root that a hook is called for. Its registry may be broken or gone. */
export type HookRoot = Opened & {
  root: string;
  /** Absent if the host names no conversation. */
  store: ConversationStore | undefined;
  /** How to start this program, where `checkpoint` would not. */
  program: string[] | undefined;
  /** Where the agent's shell is now. */
  agentIs: "here" | "in-another-root" | "outside";
};

/**
 * The nearest root at or above `start`, within its work tree. A folder with a stored state for this
 * conversation counts too: otherwise deleting the registry, or a `cd` into a submodule, would turn
 * the gate off.
 */
export function findHookRoot(
  start: string,
  conversation: string | undefined,
  env: NodeJS.ProcessEnv,
): HookRoot | undefined {
  let isInWorkTree = true;
  for (const root of foldersUpFrom(existingFolder(start))) {
    const store =
      conversation === undefined ? undefined : new ConversationStore(root, conversation, env);
    if ((isInWorkTree && existsSync(join(root, REGISTRY_PATH))) || store?.read()) {
      const program = findExecutable("checkpoint", root, env) ? undefined : typedOwnProgram();
      return { ...open(root, env), root, store, program, agentIs: "here" };
    }
    const workTree = workTreeAt(root);
    // A linked worktree is another copy, and no part of the project that it lies in.
    if (workTree && isLinkedWorktree(workTree)) break;
    if (workTree) isInWorkTree = false;
  }
  return undefined;
}

/** A project that cannot be judged is reported like one that fails, never passed over. */
export async function gateStateOf(
  hookRoot: HookRoot,
  { mistake }: GateOptions,
  judge: (project: Project) => Promise<StatusReport>,
): Promise<GateState> {
  if (mistake !== undefined) return { kind: "broken", problem: `The hook's command: ${mistake}` };
  if (!hookRoot.project) return { kind: "broken", problem: hookRoot.problem };
  try {
    return { kind: "judged", report: await judge(hookRoot.project) };
  } catch (error) {
    return { kind: "broken", problem: messageOf(error) };
  }
}

function open(root: string, env: NodeJS.ProcessEnv): Opened {
  try {
    return { project: seenFromHook(projectAt(root, env)) };
  } catch (error) {
    return { project: undefined, problem: messageOf(error) };
  }
}
