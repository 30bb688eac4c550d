import { posix } from "node:path";
import { type RepositoryState, readRepository } from "../../git/replica.ts";
import { workTreeAround } from "../../git/work-tree.ts";
import { foldersUpToRoot } from "../../inputs/automatic.ts";
import type { InputFile } from "../../inputs/input-file.ts";
import { resolvePath } from "../../inputs/resolve.ts";
import type { CurrentInputs } from "../../inputs/scan.ts";
import type { FileTree } from "../../inputs/tree.ts";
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
  tree: FileTree;
  /** Undefined outside git. */
  repository: RepositoryState | undefined;
  /** Each task's own, without its prerequisites'. */
  inputs: Map<Task, SourceFile[]>;
  /** The ignored settings files that each task's run records. */
  settings: Map<Task, SourceFile[]>;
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
    tree: scan.tree,
    repository: workTree && (await readRepository(workTree, content)),
    inputs: new Map(),
    settings: new Map(),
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
    source.settings.set(task, (await settingsFiles(session, task)).map(shared));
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
  return `cannot copy ${paths}, which is a pipe, socket or device; leave it out of "files"`;
}

async function settingsFiles({ project, scan }: Session, task: Task): Promise<InputFile[]> {
  const files: InputFile[] = [];
  for (const folder of foldersUpToRoot(task.cwd)) {
    const found = await resolvePath(scan.tree, project.root, folder);
    if (found.kind !== "found" || found.node.kind !== "folder") continue;
    const nodes = (await scan.tree.children(found.node)).filter(
      ({ path, kind, isIgnored }) =>
        isIgnored && kind === "file" && /^\.env(\.|$)/.test(posix.basename(path)),
    );
    for (const file of (await scan.hasher.hashAll(nodes, false)).files) files.push(file);
  }
  return files;
}
