import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../project/project.ts";
import { type Pull, type PullOptions, pull } from "../sharing/pull.ts";
import { Layout } from "../store/layout.ts";
import type { DiskPath } from "../support/paths.ts";

/**
 * The project, with its records in `folder` and not in the checkout. A change can bring records of
 * any kind along, and so can a cache; in a history that starts empty, none of them is ever seen.
 */
export function withHistoryIn(project: Project, folder: DiskPath): Project {
  mkdirSync(folder, { recursive: true });
  const { state, evidence } = project.registry;
  return { ...project, layout: new Layout(folder, { state, evidence }) };
}

/** A pull that prunes nothing: it must neither delete a record nor drop an old baseline. */
export function pullAll(project: Project, options: PullOptions): Promise<Pull> {
  const registry = { ...project.registry, keepRuns: Number.MAX_SAFE_INTEGER };
  return pull({ ...project, registry }, options);
}

export function hasRuns(evidence: DiskPath): boolean {
  return existsSync(join(evidence, "runs"));
}
