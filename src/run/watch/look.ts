import { statSync } from "node:fs";
import { dirname, join, normalize } from "node:path";
import { type CurrentEnvironment, EnvironmentReader } from "../../environment/reader.ts";
import { changesBetween, type FileChanges } from "../../inputs/changes.ts";
import { DiskTree } from "../../inputs/disk-tree.ts";
import type { InputFile } from "../../inputs/input-file.ts";
import { type CurrentInputs, Scan } from "../../inputs/scan.ts";
import type { StatCache } from "../../inputs/stat-cache.ts";
import type { Project } from "../../project/project.ts";
import { withPrerequisites } from "../../registry/graph.ts";
import { REGISTRY_PATH, type Task } from "../../registry/types.ts";
import type { Signer } from "../../signing/signer.ts";
import type { Assessor } from "../../status/assessor.ts";
import { reportOn, type StatusReport } from "../../status/status-report.ts";
import { CheckpointError } from "../../support/errors.ts";
import { remembered } from "../../support/memo.ts";
import type { DiskPath } from "../../support/paths.ts";
import { chosenTasks, planningAssessor } from "../plan.ts";
import type { Classifier } from "./folder-watcher.ts";
import { RecordingTree } from "./recording-tree.ts";
import type { WatchOptions } from "./types.ts";

/** One reading of the registry and of the watched tasks' inputs. */
export class Look {
  readonly project: Project;
  readonly startedAt = Date.now();
  readonly selected: Task[];
  /** The selected tasks and all that they need, prerequisites first. */
  readonly involved: Task[];
  /** By task name, once `read` has resolved. */
  readonly #inputs = new Map<string, CurrentInputs>();
  readonly #environments = new Map<string, CurrentEnvironment>();
  readonly #options: WatchOptions;
  readonly #tree: RecordingTree;
  readonly #scan: Scan;

  constructor(project: Project, options: WatchOptions, cache: StatCache) {
    this.project = project;
    this.#options = options;
    this.selected = chosenTasks(project.registry, options);
    this.involved = withPrerequisites(project.registry, this.selected);
    refuseNamedManual(this.selected, options);
    this.#tree = new RecordingTree(new DiskTree(project.root));
    this.#scan = new Scan(project, {
      cache,
      tree: this.#tree,
      signal: options.signal,
      onProgress: (done, total) => void options.onEvent({ kind: "hashing", done, total }),
    });
  }

  async read(): Promise<void> {
    const reader = new EnvironmentReader(this.project, this.#scan);
    for (const task of this.involved) {
      this.#inputs.set(task.name, await this.#scan.current(task));
      this.#environments.set(task.name, await reader.current(task, []));
    }
    this.#refuseOwnOutput();
  }

  /** Reads the records anew, and the files no more. */
  assessor(signer: Signer | undefined): Assessor {
    return planningAssessor({ project: this.project, scan: this.#scan, signer });
  }

  report(assessor: Assessor): Promise<StatusReport> {
    const { all, tasks, profile } = this.#options;
    const names = all || tasks?.length ? this.selected.map(({ name }) => name) : [];
    return reportOn(assessor, this.involved, { tasks: names, profile });
  }

  fingerprintOf(task: string): string | undefined {
    return this.#inputs.get(task)?.fingerprint;
  }

  /** Differs whenever a run could end differently: after an install, a failure deserves another. */
  conditionsOf(task: string): string {
    return `${this.fingerprintOf(task)} ${this.#environments.get(task)?.environment.digest}`;
  }

  /** Nothing if every task rests on what it did then. The list is empty if no file is the cause. */
  editsSince(earlier: Look): FileChanges[] | undefined {
    let isEdited = false;
    const changes = new Map<string, FileChanges>();
    for (const [name, { inputs }] of this.#inputs) {
      isEdited ||= earlier.conditionsOf(name) !== this.conditionsOf(name);
      const before = earlier.#inputs.get(name)?.inputs;
      if (!before || before.digest === inputs.digest) continue;
      remembered(changes, before.digest + inputs.digest, () => changesBetween(before, inputs));
    }
    return isEdited ? [...changes.values()] : undefined;
  }

  /** Those that were listed, and those of the registry, the state file and the installed packages. */
  folders(): Set<DiskPath> {
    const { root, layout } = this.project;
    const own = [root, dirname(join(root, REGISTRY_PATH)), dirname(layout.state)];
    const installs = [...this.#environments.values()].flatMap((current) => current.installs);
    return new Set([...own, ...installs.map(({ location }) => location), ...this.#tree.folders]);
  }

  /** Passes over the ignored files that are no input, such as a server's log, which may never rest. */
  classifier(): Classifier {
    const {
      root,
      layout: { state },
    } = this.project;
    const unused = new Set(this.#tree.ignoredFiles);
    for (const files of this.#fileLists()) {
      for (const { source } of files)
        if (source.isIgnored) unused.delete(normalize(source.location));
    }
    const parts = [...this.#environments.values()].flatMap(({ environment }) => environment.parts);
    for (const { kind, name } of parts) if (kind === "settings") unused.delete(join(root, name));
    unused.delete(join(root, REGISTRY_PATH));
    return (location) => {
      if (location === state) return "records";
      const isDraft = location.startsWith(state) && /^\.\d+$/.test(location.slice(state.length));
      return isDraft || unused.has(location) ? undefined : "files";
    };
  }

  /** Under `run --watch > watch.log`, every line that we print would be an edit. */
  #refuseOwnOutput(): void {
    const { outputFile } = this.#options;
    if (!outputFile) return;
    const isOurs = ({ ino, source }: InputFile): boolean =>
      ino === outputFile.ino && statSync(source.location).dev === outputFile.dev;
    const [own] = [...this.#fileLists()].flatMap((files) => files.filter(isOurs));
    if (!own) return;
    throw new CheckpointError(
      "usage",
      `The watcher's output goes to ${own.path}, which is an input, so it would never rest. Have git ignore that file, or write outside the project.`,
    );
  }

  /** Tasks with the same entry share one list. */
  #fileLists(): Set<InputFile[]> {
    const entries = [...this.#inputs.values()].flatMap(({ inputs }) => inputs.entries);
    return new Set(entries.map(({ files }) => files));
  }
}

function refuseNamedManual(selected: Task[], { tasks = [] }: WatchOptions): void {
  const manual = tasks.length > 0 ? selected.find((task) => task.manual) : undefined;
  if (!manual) return;
  throw new CheckpointError(
    "usage",
    `${manual.name} is manual, so an edit must not start it. Run it once with: checkpoint run ${manual.name}`,
  );
}
