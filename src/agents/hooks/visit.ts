import { existsSync } from "node:fs";
import { join } from "node:path";
import { workTreeAt } from "../../git/work-tree.ts";
import { findExecutable } from "../../platform/index.ts";
import { type Project, projectWith } from "../../project/project.ts";
import type { StatusReport } from "../../project/status-report.ts";
import { loadRegistry } from "../../registry/load.ts";
import { existingFolder } from "../../registry/root.ts";
import { REGISTRY_PATH } from "../../registry/types.ts";
import type { Standing } from "../../render/brief.ts";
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

export type Opened = { kind: "project"; project: Project } | { kind: "broken"; problem: string };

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
 * still is one, so deleting the registry does not lead outside the project.
 */
export function visitFrom(
  start: string,
  conversation: string | undefined,
  env: NodeJS.ProcessEnv,
): Visit | undefined {
  for (const root of foldersUpFrom(existingFolder(start))) {
    const store = conversation === undefined ? undefined : new MemoryStore(root, conversation, env);
    if (existsSync(join(root, REGISTRY_PATH)) || store?.recall()) {
      const program = findExecutable("checkpoint", root, env) ? undefined : process.argv[1];
      return { root, opened: open(root, env), store, program };
    }
    if (workTreeAt(root)) break;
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
    return { kind: "project", project: projectWith(root, loadRegistry(root), env) };
  } catch (error) {
    return { kind: "broken", problem: messageOf(error) };
  }
}
