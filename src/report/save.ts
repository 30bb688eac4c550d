import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Project } from "../project/project.ts";
import { cachedScan } from "../project/scans.ts";
import { REGISTRY_PATH } from "../registry/types.ts";
import { prepareFolders } from "../store/evidence-folder.ts";
import { CheckpointError } from "../support/errors.ts";
import { type DiskPath, pathInside, realLocation } from "../support/paths.ts";
import { diagnoseWrite } from "../support/write-errors.ts";

/** The paths in the evidence folder that a report must not overwrite. */
const RECORDS = /^($|\.|(runs|notes|refusals)(\/|$)|[^/]*\.log$)/i;

/** Writes a rendered report, and returns the tasks that have its file as an input. */
export async function saveReport(
  project: Project,
  location: DiskPath,
  text: string,
): Promise<string[]> {
  const { root, layout } = project;
  const real = realLocation(location);
  const inEvidence = pathInside(layout.evidence, real);
  const ours = [layout.state, join(root, REGISTRY_PATH)].map(realLocation);
  if (ours.includes(real) || (inEvidence !== undefined && RECORDS.test(inEvidence))) {
    const message = `${pathInside(root, real)} is one of checkpoint's own files. Choose another --output, such as ${layout.evidencePath}/report.html.`;
    throw new CheckpointError("usage", message);
  }

  // Without its marker file, the next run would refuse the evidence folder as someone else's.
  if (inEvidence !== undefined) prepareFolders(layout);
  try {
    mkdirSync(dirname(location), { recursive: true });
    // Not by rename: the path may be a pipe or a device, and a report can always be made again.
    writeFileSync(location, text);
  } catch (error) {
    const { cause, cure } = diagnoseWrite(error);
    const message = `Cannot write ${location}: ${cause}. ${cure}, or choose another --output.`;
    throw new CheckpointError("write-failed", message, { cause: error });
  }

  const path = pathInside(root, real)?.normalize();
  return path === undefined || inEvidence !== undefined ? [] : tasksThatRead(project, path);
}

async function tasksThatRead(project: Project, path: string): Promise<string[]> {
  const scan = cachedScan(project);
  const names: string[] = [];
  for (const task of project.registry.tasks.values()) {
    const { inputs } = await scan.current(task);
    if (inputs.files().some((file) => file.path === path)) names.push(task.name);
  }
  return names;
}
