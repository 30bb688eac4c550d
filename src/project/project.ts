import type { ScanSubject } from "../inputs/scan.ts";
import { loadRegistry } from "../registry/load.ts";
import { requireRoot } from "../registry/root.ts";
import type { Registry } from "../registry/types.ts";
import { requireOwnStorage } from "../store/evidence-folder.ts";
import { Layout } from "../store/layout.ts";
import type { DiskPath } from "../support/paths.ts";

/** A project as one command finds it. */
export interface Project {
  root: DiskPath;
  registry: Registry;
  layout: Layout;
  /** A history that its runs will join. They come after the runs there, and so can lift a failure. */
  laterHistory?: Layout | undefined;
  /** What checks inherit, and what `env` and `tools` are read from. */
  env: NodeJS.ProcessEnv;
  /** Whether this command treats every task as if it had `"clean": true`. */
  demandsClean?: boolean | undefined;
  /** Whether it lets a task go that only awaits passes from other platforms. */
  demandsOnlyHere?: boolean | undefined;
  /** Whether programs are looked at where the runs found them, and not on this PATH. */
  isHook?: boolean | undefined;
  recordedTool?: ScanSubject["recordedTool"];
}

export function loadProject(folder: string, env: NodeJS.ProcessEnv): Project {
  return projectAt(requireRoot(folder), env);
}

/** With no search, which could end at another project if this one's registry is gone. */
export function projectAt(root: DiskPath, env: NodeJS.ProcessEnv): Project {
  return projectWith(root, loadRegistry(root), env);
}

export function projectWith(root: DiskPath, registry: Registry, env: NodeJS.ProcessEnv): Project {
  const layout = new Layout(root, registry);
  requireOwnStorage(layout);
  return { root, registry, layout, env };
}
