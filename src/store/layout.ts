import { existsSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { workTreeAround } from "../git/work-tree.ts";
import type { Registry } from "../registry/types.ts";
import { fileNameFor } from "../support/file-names.ts";
import { readIfPresent } from "../support/files.ts";
import { type DiskPath, pathInside, type RootPath, realLocation } from "../support/paths.ts";

type Places = Pick<Registry, "state" | "evidence"> & Partial<Pick<Registry, "shareWorktrees">>;

/** The runs and notes that all worktrees of a clone share. */
export interface CommonStore {
  layout: Layout;
  /** Git's common folder, which holds the store. */
  gitDir: DiskPath;
  /** The top of this worktree. */
  worktree: DiskPath;
}

/** Where a project's records live. Every path is made here from names, never read from a record. */
export class Layout {
  readonly root: DiskPath;
  /** Relative to the root, for messages. */
  readonly statePath: RootPath;
  readonly evidencePath: RootPath;

  readonly state: DiskPath;
  readonly evidence: DiskPath;
  readonly allRuns: DiskPath;
  readonly refusals: DiskPath;
  readonly notes: DiskPath;
  /** What belongs to this checkout alone, and is safe to delete when idle. */
  readonly local: DiskPath;
  readonly statCache: DiskPath;
  readonly installCache: DiskPath;
  readonly stateLock: DiskPath;
  readonly taskLocks: DiskPath;
  readonly tombstones: DiskPath;
  readonly manifests: DiskPath;
  readonly conversations: DiskPath;
  readonly bytecode: DiskPath;
  /** With `shareWorktrees`, in a git repository. */
  readonly common: CommonStore | undefined;

  readonly #built: DiskPath;

  /** `built` is for a clean copy, where what is built is no part of this checkout. */
  constructor(root: DiskPath, { state, evidence, shareWorktrees }: Places, built?: DiskPath) {
    this.root = root;
    this.statePath = state;
    this.evidencePath = evidence;
    this.state = join(root, state);
    this.evidence = join(root, evidence);
    this.allRuns = join(this.evidence, "runs");
    this.refusals = join(this.evidence, "refusals");
    this.notes = join(this.evidence, "notes");
    this.local = join(this.evidence, ".local");
    this.statCache = join(this.local, "stat-cache");
    this.installCache = join(this.local, "install-cache");
    this.stateLock = join(this.local, "state.lock");
    this.taskLocks = join(this.local, "locks");
    this.tombstones = join(this.local, "forgotten");
    this.manifests = join(this.local, "manifests");
    this.common = shareWorktrees ? commonStoreOf(root) : undefined;
    this.conversations = join(this.local, "conversations");
    this.bytecode = join(this.local, "bytecode");
    this.#built = built ?? join(this.local, "built");
  }

  latestLogPath(task: string): RootPath {
    return `${this.evidencePath}/${fileNameFor(task)}.log`;
  }

  latestLog(task: string): DiskPath {
    return join(this.root, this.latestLogPath(task));
  }

  runs(task: string): DiskPath {
    return join(this.allRuns, fileNameFor(task));
  }

  /** This checkout's own, and the common store of the worktrees if there is one. */
  get histories(): Layout[] {
    return this.common ? [this, this.common.layout] : [this];
  }

  /** In this checkout's history, unless only the common store has it. */
  runFile(task: string, runId: string, kind: RunFileKind): DiskPath {
    const own = join(this.runs(task), `${runId}.${kind}`);
    const common = this.common?.layout.runFile(task, runId, kind);
    return common !== undefined && !existsSync(own) && existsSync(common) ? common : own;
  }

  runFilePath(task: string, runId: string, kind: RunFileKind): RootPath {
    return relative(this.root, this.runFile(task, runId, kind))
      .split(sep)
      .join("/");
  }

  /** The worktree in which a run was made, if that is another one, even one that has been removed. */
  otherWorktreeOf(task: string, runId: string): string | null {
    if (!this.common) return null;
    try {
      const location = this.common.layout.runFile(task, runId, "worktree");
      const worktree = readIfPresent(location, { mostBytes: 2 ** 16 })
        ?.toString()
        .trimEnd();
      return worktree && worktree !== this.common.worktree ? worktree : null;
    } catch {
      return null;
    }
  }

  /** Whether a file lies in our folders even once links are followed. */
  contains(location: DiskPath): boolean {
    const isInside = pathInside(realLocation(this.evidence), realLocation(location)) !== undefined;
    return isInside || (this.common?.layout.contains(location) ?? false);
  }

  taskLock(task: string): DiskPath {
    return join(this.taskLocks, fileNameFor(task));
  }

  builtFile(task: string): DiskPath {
    return join(this.#built, `${fileNameFor(task)}.json`);
  }
}

function commonStoreOf(root: DiskPath): CommonStore | undefined {
  const workTree = workTreeAround(root);
  if (!workTree) return undefined;
  const evidence = fileNameFor(`/${pathInside(workTree.top, root)}`.normalize());
  const layout = new Layout(join(workTree.commonDir, "checkpoint"), { state: "unused", evidence });
  return { layout, gitDir: workTree.commonDir, worktree: workTree.top };
}

/**
 * The files that go with a run's record. The last three are empty: `env-…` names its environment,
 * `imported` marks a run made elsewhere,
 * and `rejected` one that arrived damaged, whose record here is only a placeholder.
 * `worktree`, in the common store, has the path of the worktree in which the run was made.
 */
export type RunFileKind =
  | "log"
  | "manifest"
  | "sig"
  | "tests.gz"
  | "worktree"
  | "packages"
  | `env-${string}`
  | "imported"
  | "rejected";
