import { currentBranch, currentCommit } from "../git/work-tree.ts";
import { DiskTree } from "../inputs/disk-tree.ts";
import { Scan } from "../inputs/scan.ts";
import { StatCache } from "../inputs/stat-cache.ts";
import type { Project } from "../project/project.ts";
import type { Signer } from "../signing/signer.ts";
import { Assessor } from "../status/assessor.ts";
import type { RunRecord } from "../store/record.ts";
import type { RunEvent, RunOptions } from "./types.ts";

/** What the tasks of one `run` command share. */
export class Session {
  readonly project: Project;
  readonly options: RunOptions;
  readonly stop: AbortSignal;
  readonly kill: AbortSignal;
  /** It starts empty, so that a record rests only on bytes that this process has read. */
  readonly cache = new StatCache();
  readonly signer: Signer | undefined;
  #tree: DiskTree | undefined;
  #scan: Scan;

  constructor(project: Project, options: RunOptions, signer?: Signer) {
    this.signer = signer;
    this.project = project;
    this.options = options;
    this.stop = options.signal ?? new AbortController().signal;
    this.kill = options.killSignal ?? new AbortController().signal;
    this.#scan = this.rescan();
  }

  /** The files as they have been since the last check ended. */
  get scan(): Scan {
    return this.#scan;
  }

  rescan(): Scan {
    this.#tree = new DiskTree(this.project.root, this.#tree);
    this.#scan = new Scan(this.project, {
      cache: this.cache,
      tree: this.#tree,
      signal: this.stop,
      onProgress: (done, total) => void this.emit({ kind: "hashing", done, total }),
    });
    return this.#scan;
  }

  /** A new one each time, since an assessor keeps the records that it has read. */
  assessor(): Assessor {
    return new Assessor(this.project, this.#scan);
  }

  emit(event: RunEvent): void | Promise<void> {
    return this.options.onEvent?.(event);
  }

  /** The result of work that a stop may cut short, or nothing if one did. */
  async unlessStopped<T>(work: () => Promise<T>): Promise<T | undefined> {
    try {
      return this.stop.aborted ? undefined : await work();
    } catch (error) {
      if (this.stop.aborted && error === this.stop.reason) return undefined;
      throw error;
    }
  }

  get stopSignal(): string | undefined {
    const reason: unknown = this.stop.reason;
    return typeof reason === "string" && /^SIG[A-Z0-9]+$/.test(reason) ? reason : undefined;
  }

  async gitPosition(): Promise<RunRecord["git"]> {
    const { root } = this.project;
    return { commit: await currentCommit(root), branch: await currentBranch(root) };
  }
}
