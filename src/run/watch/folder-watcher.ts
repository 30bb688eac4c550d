import Watchpack from "watchpack";
import type { DiskPath } from "../../support/paths.ts";

/** A save or a checkout comes as many events, which one look should cover. */
const GATHER_MS = 30;

/** What may have changed since it was last asked. An event only ever prompts a look. */
export interface Prompts {
  files: boolean;
  records: boolean;
}

export type Classifier = (location: DiskPath) => keyof Prompts | undefined;

/**
 * Watches exactly the folders that a scan has listed, so that nothing ignored or excluded uses up
 * the system's watches. Where those run out, watchpack says so and polls the other folders.
 */
export class FolderWatcher {
  readonly #watchpack = new Watchpack({ depth: 0 });
  #folders = new Set<DiskPath>();
  #classify: Classifier = () => "files";
  #pending: Prompts = { files: true, records: true };
  #wake: (() => void) | undefined;

  constructor(onError: (error: unknown) => void) {
    const onEvent = (location: DiskPath): void => {
      const kind = this.#classify(location);
      if (kind) this.prompt(kind);
    };
    this.#watchpack.on("change", onEvent).on("remove", onEvent).on("error", onError);
  }

  /** `listedSince` is when the scan began: what changed in a new folder since then is reported too. */
  watch(folders: Set<DiskPath>, listedSince: number, classify: Classifier): void {
    this.#classify = classify;
    const isKnown = (folder: DiskPath): boolean => this.#folders.has(folder);
    if (folders.size === this.#folders.size && [...folders].every(isKnown)) return;
    this.#folders = folders;
    this.#watchpack.watch({ directories: folders, startTime: listedSince });
  }

  prompt(kind: keyof Prompts): void {
    this.#pending[kind] = true;
    this.#wake?.();
  }

  take(): Prompts {
    const pending = this.#pending;
    this.#pending = { files: false, records: false };
    return pending;
  }

  /** Resolves to true shortly after a prompt, and to false if `signal` or the time limit comes first. */
  next(signal: AbortSignal, mostMs?: number): Promise<boolean> {
    return new Promise((resolve) => {
      const end = (isPrompted: boolean): void => {
        clearTimeout(timer);
        signal.removeEventListener("abort", giveUp);
        this.#wake = undefined;
        resolve(isPrompted);
      };
      const giveUp = (): void => end(false);
      let timer = mostMs === undefined ? undefined : setTimeout(giveUp, mostMs);
      this.#wake = () => {
        this.#wake = undefined;
        clearTimeout(timer);
        timer = setTimeout(() => end(true), GATHER_MS);
      };
      signal.addEventListener("abort", giveUp);
      if (signal.aborted) giveUp();
      else if (this.#pending.files || this.#pending.records) this.#wake();
    });
  }

  close(): void {
    this.#watchpack.close();
  }
}
