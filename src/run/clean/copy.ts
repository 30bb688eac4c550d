import { mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import type { Workplace } from "../../capture/capture.ts";
import { refreshReplica, writeReplica } from "../../git/replica.ts";
import { matcherOf } from "../../inputs/glob.ts";
import type { FileTree } from "../../inputs/tree.ts";
import { childEnvironment } from "../../inputs/variables.ts";
import { findExecutable } from "../../platform/index.ts";
import { withPrerequisites } from "../../registry/graph.ts";
import type { Task } from "../../registry/types.ts";
import { Layout } from "../../store/layout.ts";
import type { RunRecord } from "../../store/record.ts";
import { type DiskPath, pathInside } from "../../support/paths.ts";
import { sideBySide } from "../../support/side-by-side.ts";
import { withoutRepeats } from "../../support/text.ts";
import type { WorkingCopy } from "../session.ts";
import { Contents } from "./contents.ts";
import { CopyTree } from "./copy-tree.ts";
import { withNodeHook, withPythonHook } from "./packages/import-hooks.ts";
import { Installs, type Links } from "./packages/installs.ts";
import type { Move } from "./relocation.ts";
import { copyVersionFilesAbove, type SettingsFile, settingsOf } from "./settings.ts";
import type { Source } from "./source.ts";
import {
  type CopyTarget,
  copyFiles,
  foldersAbove,
  needsRetargeting,
  type SourceFile,
} from "./source-files.ts";
import { needsOwnPackages } from "./stale-install.ts";
import { variablesInCopy } from "./variables.ts";

/** One scratch folder, for tasks that are joined by `needs`. They run in it one at a time. */
export class CleanCopy implements WorkingCopy {
  /** Stands for the project's root. */
  readonly root: DiskPath;
  readonly layout: Layout;
  readonly git: RunRecord["git"];
  readonly #source: Source;
  readonly #tasks: Task[];
  /** Holds the copy, and beside it what the check must not see. */
  readonly #folder: DiskPath;
  /** The repository's top, or without one the root. */
  readonly #top: Move;
  readonly #installs: Installs;
  /** When each settings file had last been written, as it was copied. */
  readonly #settingsTimes = new Map<string, number>();
  readonly #files: SourceFile[];
  readonly #target: CopyTarget;
  readonly #contents: Contents;
  #links: Links | undefined;

  constructor(source: Source, tasks: Task[], folder: DiskPath, signal: AbortSignal) {
    const { project, repository } = source;
    const top = repository?.workTree.top ?? project.root;
    const prefix = pathInside(top, project.root) ?? "";
    this.#source = source;
    this.#tasks = tasks;
    this.#folder = folder;
    // Under the same name, which Docker Compose and others take for the project's.
    this.#top = { from: top, to: join(folder, "copy", basename(top)) };
    this.root = join(this.#top.to, prefix);
    // From the layout and not from the registry, since `ci` keeps its records in another folder.
    const { root, statePath: state, evidencePath: evidence, common } = project.layout;
    const places = { state, evidence, shareWorktrees: common !== undefined };
    this.layout = new Layout(root, places, join(folder, "built"));
    this.git = { commit: repository?.commit ?? null, branch: repository?.branch ?? null };

    this.#files = this.#inputsOf(tasks);
    this.#installs = installsFor({ from: project.root, to: this.root }, prefix, tasks, this.#files);
    const links = { root: project.root, relocation: this.#installs.relocation };
    this.#target = { folder: this.root, signal, links };
    const fixed = new Set([...this.#installs.paths, ".git"]);
    this.#contents = new Contents(this.#target, join(folder, "products"), fixed);
  }

  /** Leaves the copy with the task's inputs, its prerequisites' inputs and products, and no others. */
  async enter(task: Task): Promise<void> {
    const { project } = this.#source;
    const chain = withPrerequisites(project.registry, [task]);
    const inputs = this.#inputsOf(chain);
    for (const file of await this.#settingsBeside(inputs, task)) inputs.push(file);
    this.#links ??= await this.#addInstalls();
    const ownFiles = inputs.filter((file) => !this.#isInstalled(file));
    await sideBySide([
      this.#contents.arrange(task, chain.slice(0, -1), ownFiles),
      this.#addRepository(inputs),
    ]);
  }

  /** Call after `enter`, and before the check starts. Git reads every file for it. */
  async refreshRepository(): Promise<void> {
    if (this.#source.repository) await refreshReplica(this.#top.to);
  }

  /** Call before another task enters. One that did not pass may have edited its inputs. */
  leave(task: Task, hasPassed: boolean): void {
    this.#contents.recordProducts(task);
    if (!hasPassed) this.#contents.removeInputs(() => true);
  }

  /** Set if the task would quietly run another program than it does in the project. */
  programProblem(task: Task): string | undefined {
    const { root, env } = this.#source.project;
    const inCopy = this.workplaceOf(task);
    const [name = ""] = task.argv;
    const original = findExecutable(name, join(root, task.cwd), childEnvironment(root, task, env));
    const path = original && pathInside(root, original);
    const used = findExecutable(inCopy.argv[0] ?? "", join(this.root, task.cwd), inCopy.env);
    if (!path || used === undefined || pathInside(this.root, used) !== undefined) return undefined;
    return `${name} is ${path} here, which is no input, so a clean copy would run ${used}; add it to "optionalFiles"`;
  }

  tree(): FileTree {
    const retargeted = new Set(this.#files.filter(needsRetargeting).map(({ path }) => path));
    const installs = new Set(this.#installs.paths);
    return new CopyTree(this.root, { tree: this.#source.scan.tree, installs, retargeted });
  }

  workplaceOf(task: Task): Workplace {
    const { project } = this.#source;
    const { relocation } = this.#installs;
    const move = { from: project.root, to: this.root };
    const hooks = join(this.#folder, "hooks");
    let env = withPythonHook(
      variablesInCopy(project.root, task, project.env, relocation),
      move,
      hooks,
    );
    if (this.#links?.besideWorkspaces) env = withNodeHook(env, move, hooks);
    // Through the links, Python would write its bytecode into the original's packages, and uv sync them.
    if (this.#links?.toPythonPackages)
      env = { ...env, PYTHONDONTWRITEBYTECODE: "1", UV_NO_SYNC: "1" };
    const argv = task.argv.map((word) => relocation.inText(word));
    return { root: this.root, argv, env, shownAs: { actual: this.#top.to, shown: this.#top.from } };
  }

  async #addRepository(inputs: SourceFile[]): Promise<void> {
    const { repository } = this.#source;
    if (!repository) return;
    const prefix = pathInside(this.#top.to, this.root);
    const paths = inputs.map(({ spelling }) => (prefix ? `${prefix}/${spelling}` : spelling));
    // With the folders, since git lists a submodule by its folder.
    const present = new Set([...paths, ...foldersAbove(paths)]);
    await writeReplica(repository, this.#top.to, (path) => present.has(path));
  }

  /** Drops from the copy those that have been edited since an earlier task got them. */
  async #settingsBeside(inputs: SourceFile[], task: Task): Promise<SettingsFile[]> {
    const paths = new Set(inputs.map(({ path }) => path));
    const settings = (await settingsOf(this.#source, task)).filter(({ path }) => !paths.has(path));
    const edited = settings.filter(
      ({ path, mtimeMs }) => this.#settingsTimes.get(path) !== mtimeMs,
    );
    for (const { path, mtimeMs } of edited) this.#settingsTimes.set(path, mtimeMs);
    this.#contents.removeInputs((spelling) => edited.some(({ path }) => path === spelling));
    return settings;
  }

  async #addInstalls(): Promise<Links> {
    for (const folder of [this.root, join(this.#folder, "built")])
      mkdirSync(folder, { recursive: true });
    // Before the links, so that no input is written through one into the original.
    await copyFiles(
      this.#files.filter((file) => this.#isInstalled(file)),
      this.#target,
    );
    copyVersionFilesAbove(this.#source.project.root, this.root);
    return this.#installs.mirror(this.#tasks.some((task) => needsOwnPackages(this.#source, task)));
  }

  #isInstalled({ path, isIgnored }: SourceFile): boolean {
    return isIgnored && this.#installs.paths.some((top) => `${path}/`.startsWith(`${top}/`));
  }

  /** An ignored file that a prerequisite is about to build is only a leftover. */
  #inputsOf(tasks: Task[]): SourceFile[] {
    const { inputs, project } = this.#source;
    const files = tasks.flatMap((task) => {
      const outputs = withPrerequisites(project.registry, [task]).map((one) =>
        matcherOf(one.outputs),
      );
      const isLeftover = ({ path, isIgnored }: SourceFile): boolean =>
        isIgnored && outputs.some((has) => has(path));
      return (inputs.get(task) ?? []).filter((file) => !isLeftover(file));
    });
    return tasks.length > 1 ? withoutRepeats(files) : files;
  }
}

/** Those beside an input or above a task's folder, unless a task makes them or git tracks them. */
function installsFor(project: Move, prefix: string, tasks: Task[], files: SourceFile[]): Installs {
  const cwds = tasks.flatMap(({ cwd }) => (cwd === "." ? [] : [`${cwd}/`]));
  const folders = foldersAbove([...files.map(({ spelling }) => spelling), ...cwds]);
  // A package of a monorepo may have its dependencies at the top of the repository.
  const levels = prefix === "" ? [] : prefix.split("/");
  for (const at of levels.keys()) folders.add(`${"../".repeat(at)}..`);

  const sources = files.filter(({ isIgnored }) => !isIgnored).map(({ spelling }) => spelling);
  const taken = new Set([...sources, ...foldersAbove(sources)]);
  const outputs = tasks.map((task) => matcherOf(task.outputs));
  return new Installs(
    project,
    folders,
    (path) => !taken.has(path) && !outputs.some((has) => has(path)),
  );
}
