import { locate } from "../environment/locations.ts";
import { Machine } from "../environment/machine.ts";
import type { Project } from "../project/project.ts";
import type { Task } from "../registry/types.ts";
import { environmentSchema } from "../store/environment.ts";
import { readState } from "../store/state.ts";
import { lazy } from "../support/memo.ts";
import type { DiskPath } from "../support/paths.ts";

/**
 * The project as a hook judges it. Its host gives it another PATH than the user's shell has, so it
 * looks at programs where the runs found them. And it demands only what this machine can give.
 */
export function seenFromHook(project: Project): Project {
  const state = lazy(() => readState(project.layout));
  const machine = lazy(() => new Machine(project.layout, project.env));
  const recordedTool = ({ name, trackEnvironment }: Task, tool: string): DiskPath | undefined => {
    const recorded = environmentSchema.safeParse(state().tasks.get(name)?.environment).data;
    const isOurs = trackEnvironment && recorded && machine().made(recorded);
    const location = isOurs ? new Map(Object.entries(recorded.tools ?? {})).get(tool) : undefined;
    return location && locate(project, location);
  };
  return { ...project, isHook: true, demandsOnlyHere: true, recordedTool };
}
