import { posix } from "node:path";
import { hasEverHeld } from "../git/revisions.ts";
import { workTreeAround } from "../git/work-tree.ts";
import { Scan } from "../inputs/scan.ts";
import { withStoredProject } from "../project/stored.ts";
import { REGISTRY_PATH } from "../registry/types.ts";
import { seenFromHook } from "../status/hook-view.ts";
import { pathInside } from "../support/paths.ts";
import { withAdvice } from "./advice.ts";
import { judge, type VerifyOptions, type VerifyReport } from "./verify.ts";

/** The gate, on the commit `rev` or without one on the index. */
export function verifyInGit(
  start: string,
  env: NodeJS.ProcessEnv,
  options: VerifyOptions & { rev?: string | undefined; isHook?: boolean },
): Promise<VerifyReport> {
  return withStoredProject(start, env, options, async (stored) => {
    const { tree, content, judged } = stored;
    const project = options.isHook ? seenFromHook(stored.project) : stored.project;
    const scan = new Scan(project, { ...options, tree });
    const report = await judge(project, scan, content, options);
    // A commit need not be on the branch that is checked out.
    const branch = judged.kind === "commit" ? null : report.branch;
    return withAdvice({ ...report, branch, judged }, stored, scan);
  });
}

/** Tells a branch that never had checks, such as gh-pages, from one whose registry was deleted. */
export async function hasEverHadRegistry(root: string, commit: string): Promise<boolean> {
  const top = workTreeAround(root)?.top ?? root;
  return hasEverHeld(top, commit, posix.join(pathInside(top, root) ?? "", REGISTRY_PATH));
}
