import type { Workplace } from "../capture/capture.ts";
import { currentBranch, currentCommit } from "../git/work-tree.ts";
import { DiskTree } from "../inputs/disk-tree.ts";
import { Scan } from "../inputs/scan.ts";
import { StatCache } from "../inputs/stat-cache.ts";
import type { FileTree } from "../inputs/tree.ts";
import { isDueToStop } from "../platform/program.ts";
import type { Project } from "../project/project.ts";
import { saveCache } from "../project/scans.ts";
import type { StoredProject } from "../project/stored.ts";
import type { Task } from "../registry/types.ts";
import type { Signer } from "../signing/signer.ts";
import { Assessor } from "../status/assessor.ts";
import type { Readiness, ReadyEarlier } from "../status/prerequisites.ts";
import type { Layout } from "../store/layout.ts";
import type { RunRecord } from "../store/record.ts";
import { stopCauseOf } from "./stop-causes.ts";
import type { RunEvent, RunOptions } from "./types.ts";

/** A folder apart from the project, in which checks run. The records stay in the project. */
export interface WorkingCopy {
  /** The project's own, except that what is built is recorded beside the copy. */
  layout: Layout;
  /** Where the repository stood when the files were copied. */
  git: RunRecord["git"];
  /** A new reading of its files. */
  tree(): FileTree;
  workplaceOf(task: Task): Workplace;
}

interface SessionParts {
  signer?: Signer | undefined;
  /** The commit or index that is checked in place of the working tree. */
  stored?: StoredProject | undefined;
  copy?: WorkingCopy | undefined;
}

/** What the tasks of one `run` command share, as far as they run in one folder. */
export class Session {
  readonly project: Project;
  readonly options: RunOptions;
  readonly stop: AbortSignal;
  readonly kill: AbortSignal;
  /** It starts empty, so that a record rests only on bytes that this process has read. */
  readonly cache: StatCache;
  readonly signer: Signer | undefined;
  readonly stored: StoredProject | undefined;
  readonly copy: WorkingCopy | undefined;
  #tree: DiskTree | undefined;
  #scan: Scan;
  readonly #readyEarlier: ReadyEarlier = new Map();

  constructor(project: Project, options: RunOptions, { signer, stored, copy }: SessionParts = {}) {
    this.signer = signer;
    this.stored = stored;
    this.copy = copy;
    this.project = project;
    this.options = options;
    this.cache = (copy ? undefined : options.supervisor?.cache) ?? new StatCache();
    this.stop = options.signal ?? new AbortController().signal;
    this.kill = options.killSignal ?? new AbortController().signal;
    this.#scan = this.rescan();
  }

  inCopy(copy: WorkingCopy): Session {
    const { project, options, signer, stored } = this;
    return new Session({ ...project, layout: copy.layout }, options, { signer, stored, copy });
  }

  /** The files as they have been since the last check ended. */
  get scan(): Scan {
    return this.#scan;
  }

  rescan(): Scan {
    this.#tree = new DiskTree(this.project.root, this.#tree);
    this.#scan = new Scan(this.project, {
      cache: this.cache,
      tree: this.copy?.tree() ?? this.stored?.tree ?? this.#tree,
      projectTree: this.copy && this.#tree,
      signal: this.stop,
      onProgress: (done, total) => void this.emit({ kind: "hashing", done, total }),
    });
    return this.#scan;
  }

  /** A new one each time, since an assessor keeps the records that it has read. */
  assessor(): Assessor {
    return new Assessor(this.project, this.#scan);
  }

  prerequisitesOf(task: Task): Promise<Readiness[]> {
    const assessor = new Assessor(this.project, this.#scan, undefined, this.#readyEarlier);
    return assessor.prerequisites.of(task);
  }

  /** The saved cache describes the working tree, and no other files. */
  saveCache(): void {
    if (!this.copy && !this.stored) saveCache(this.project, this.cache);
  }

  /** What a record says of the place where it ran. */
  get placeFields(): Pick<RunRecord, "clean" | "copiedFrom"> {
    if (!this.copy) return {};
    return { clean: true, ...(this.stored && { copiedFrom: this.stored.content.kind }) };
  }

  emit(event: RunEvent): void | Promise<void> {
    return this.options.onEvent?.(event);
  }

  /** The result of work that a stop may cut short, or nothing if one did. */
  async unlessStopped<T>(work: () => Promise<T>): Promise<T | undefined> {
    try {
      return this.stop.aborted ? undefined : await work();
    } catch (error) {
      if (isDueToStop(error, this.stop)) return undefined;
      throw error;
    }
  }

  get stopSignal(): string | undefined {
    return stopCauseOf(this.stop.reason);
  }

  async gitPosition(): Promise<RunRecord["git"]> {
    if (this.copy) return this.copy.git;
    const { root } = this.project;
    return { commit: await currentCommit(root), branch: await currentBranch(root) };
  }
}
