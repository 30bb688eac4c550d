import { findSuspects } from "../inputs/suspects/find.ts";
import { withPrerequisites } from "../registry/graph.ts";
import type { Task } from "../registry/types.ts";
import type { Finding } from "../verdict/findings.ts";
import { suspectPatternFinding } from "../verdict/suspect-patterns.ts";
import type { Assessor } from "./assessor.ts";

/** For these tasks and all that they need. `status` does without, since it takes further walks. */
export async function patternFindings(
  { project, scan }: Assessor,
  tasks: readonly Task[],
): Promise<Finding[]> {
  const suspects = await findSuspects(project, scan, withPrerequisites(project.registry, tasks));
  return suspects.map(suspectPatternFinding);
}
