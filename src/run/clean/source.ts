import { type RepositoryState, readRepository } from "../../git/replica.ts";
import { workTreeAround } from "../../git/work-tree.ts";
import type { InputFile } from "../../inputs/input-file.ts";
import type { CurrentInputs, Scan } from "../../inputs/scan.ts";
import type { Project } from "../../project/project.ts";
import type { Task } from "../../registry/types.ts";
import { remembered } from "../../support/memo.ts";
import type { DiskPath, RootPath } from "../../support/paths.ts";
import { listOf } from "../../support/text.ts";
import { because } from "../../verdict/reasons.ts";
import type { Session } from "../session.ts";
import { copyFiles, type SourceFile, sourceFileOf } from "./source-files.ts";

/** What the copies of one command are made from. */
export interface Source {
  project: Project;
  scan: Scan;
  /** Undefined outside git. */
  repository: RepositoryState | undefined;
  /** Each task's own, without its prerequisites'. */
  inputs: Map<Task, SourceFile[]>;
  /** Why a task's inputs cannot all be copied. */
  obstacles: Map<Task, string>;
}

/** With several tasks, the files are set aside in `snapshot`, so that all of them check the same. */
export async function readSource(
  session: Session,
  tasks: Task[],
  snapshot: DiskPath,
): Promise<Source> {
  const { project, scan, stored, stop } = session;
  const workTree = workTreeAround(project.root);
  const content = stored?.content ?? { kind: "working-tree" };
  const source: Source = {
    project,
    scan,
    repository: workTree && (await readRepository(workTree, content)),
    inputs: new Map(),
    obstacles: new Map(),
  };

  const files = new Map<RootPath, SourceFile>();
  const shared = (file: InputFile): SourceFile =>
    remembered(files, file.path, () => sourceFileOf(file));
  for (const task of tasks) {
    const current = await scan.current(task);
    const obstacle = obstacleIn(current);
    if (obstacle) source.obstacles.set(task, obstacle);
    source.inputs.set(task, obstacle ? [] : current.inputs.files().map(shared));
  }

  if (tasks.length === 1) return source;
  const editable = [...files.values()].filter(
    ({ kind, location }) => kind === "file" && location.startsWith(`${project.root}/`),
  );
  await copyFiles(editable, { folder: snapshot, signal: stop });
  for (const file of editable) file.location = `${snapshot}/${file.spelling}`;
  return source;
}

/** A copy without these would pass for a part of the inputs. */
function obstacleIn({ inputs }: CurrentInputs): string | undefined {
  if (inputs.unreadable.length > 0) return because.inputUnreadable(inputs.unreadable).message;
  const special = inputs.files().filter(({ type }) => type === "s");
  if (special.length === 0) return undefined;
  const paths = listOf(special.map(({ path }) => path));
  return `cannot copy ${paths}, which is a pipe, socket or device; add it to "exclude"`;
}
