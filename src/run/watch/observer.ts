import { StatCache } from "../../inputs/stat-cache.ts";
import { type Project, projectAt } from "../../project/project.ts";
import type { Signer } from "../../signing/signer.ts";
import type { Assessor } from "../../status/assessor.ts";
import type { StatusReport } from "../../status/status-report.ts";
import { FolderWatcher } from "./folder-watcher.ts";
import { Look } from "./look.ts";
import type { WatchOptions } from "./types.ts";

/** The files and the records, as they were last read. */
export interface Observation {
  look: Look;
  assessor: Assessor;
  report: StatusReport;
}

/** Reads the project again, as far as events have called for it, and watches what it has read. */
export class Observer {
  readonly events: FolderWatcher;
  /** It starts empty and lasts for the whole watch, so each file is hashed once for each change. */
  readonly cache = new StatCache();
  readonly #start: Project;
  readonly #options: WatchOptions;
  readonly #signer: Signer | undefined;
  #latest: Observation | undefined;

  constructor(project: Project, options: WatchOptions, signer: Signer | undefined) {
    this.#start = project;
    this.#options = options;
    this.#signer = signer;
    this.events = new FolderWatcher(
      (error) => void options.onEvent({ kind: "watch-error", error }),
    );
  }

  /** With the registry as it is now. A failure uses up the events so far, as a reading would. */
  project(): Project {
    const { root, env } = this.#start;
    try {
      return { ...projectAt(root, env), demandsClean: this.#options.clean, demandsOnlyHere: true };
    } catch (error) {
      this.events.take();
      this.#latest = undefined;
      throw error;
    }
  }

  async observe(): Promise<Observation> {
    const { files, records } = this.events.take();
    const earlier = this.#latest;
    if (earlier && !files && !records) return earlier;
    // Should this reading fail, the next must not build on the one before it.
    this.#latest = undefined;

    const look = earlier && !files ? earlier.look : await this.#look();
    const assessor = look.assessor(this.#signer);
    this.#latest = { look, assessor, report: await look.report(assessor) };
    if (look !== earlier?.look)
      this.events.watch(look.folders(), look.startedAt, look.classifier());
    return this.#latest;
  }

  async #look(): Promise<Look> {
    const look = new Look(this.project(), this.#options, this.cache);
    await look.read();
    return look;
  }
}
