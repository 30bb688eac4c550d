import { type Direction, findRemote, RemoteRef } from "../git/remote.ts";
import { workTreeAround } from "../git/work-tree.ts";
import { CheckpointError } from "../support/errors.ts";
import { fileNameFor } from "../support/file-names.ts";
import { pathInside } from "../support/paths.ts";

// A stored format, which docs/sharing.md describes. A change to it needs a new top folder.

export const EVIDENCE_REF = "refs/checkpoint/evidence";
export const MOST_RUN_BYTES = 50_000_000;

const VERSION = "v1";
const PUSH_MARKER = /^(.+)\.(\d{4}-\d\d-\d\d)\.pushed$/;

/** Where one project's evidence is shared. */
export interface SharedPlace {
  ref: RemoteRef;
  /** The project's folder on the ref. */
  projectFolder: string;
}

export async function sharedPlace(
  root: string,
  remote: string | undefined,
  direction: Direction,
): Promise<SharedPlace> {
  const workTree = workTreeAround(root);
  if (!workTree) {
    const message = `${root} is not in a git repository, so it has no remote. Without git, copy the evidence folder and use: checkpoint pull --from <folder>`;
    throw new CheckpointError("usage", message);
  }
  const project = `/${pathInside(workTree.top, root)}`.normalize();
  return {
    ref: new RemoteRef(workTree.top, EVIDENCE_REF, await findRemote(root, remote, direction)),
    projectFolder: `${VERSION}/${fileNameFor(project)}`,
  };
}

export function runsFolder(projectFolder: string, task: string): string {
  return `${projectFolder}/runs/${fileNameFor(task)}`;
}

export function notesFolder(projectFolder: string): string {
  return `${projectFolder}/notes`;
}

/** The folder of runs or notes that a path lies in, unless it is of a layout that we do not know. */
export function splitPath(path: string): { folder: string; name: string } | undefined {
  const [, folder, name] = /^(v1\/[^/]+\/(?:notes|runs\/[^/]+))\/(.+)$/s.exec(path) ?? [];
  return folder && name ? { folder, name } : undefined;
}

/** An empty file that says on which day, in UTC, a run or a note was last pushed. */
export function pushMarkerName(subject: string, now: number): string {
  return `${subject}.${new Date(now).toISOString().slice(0, 10)}.pushed`;
}

export function parsePushMarker(name: string): { subject: string; time: number } | undefined {
  const [, subject, day] = PUSH_MARKER.exec(name) ?? [];
  return subject && day ? { subject, time: Date.parse(day) } : undefined;
}
