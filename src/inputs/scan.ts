import { prerequisitesOf } from "../registry/graph.ts";
import { isNegated } from "../registry/normalize.ts";
import type { Registry, Task } from "../registry/types.ts";
import { remembered } from "../support/memo.ts";
import { type DiskPath, realLocation } from "../support/paths.ts";
import { withoutRepeats } from "../support/text.ts";
import { packageFilesOf, scriptsOf } from "./automatic.ts";
import { requireInsideRoot } from "./containment.ts";
import { DiskTree } from "./disk-tree.ts";
import { type Basis, definitionOf, envDigestsOf, fingerprintOf } from "./fingerprint.ts";
import { type Anchored, anchorsOf, Glob, matcherOf, splitEntries } from "./glob.ts";
import { Hasher, type ScanObserver } from "./hasher.ts";
import { manifestHash } from "./manifest.ts";
import { ownFiles, storedFiles } from "./own-files.ts";
import { type SelectionRules, selectEntry } from "./select.ts";
import { StatCache } from "./stat-cache.ts";
import { combineEntries, type InputEntry, type Listing, type TaskInputs } from "./task-inputs.ts";
import type { FileTree } from "./tree.ts";
import type { Unreadable } from "./unreadable.ts";
import { findProgram } from "./variables.ts";

export interface ScanSubject {
  root: DiskPath;
  registry: Registry;
  env: NodeJS.ProcessEnv;
  /** For a hook: where the task's last run found one of its `tools`. */
  recordedTool?: ((task: Task, name: string) => DiskPath | undefined) | undefined;
}

/** What a task's pass would rest on if it ran now. */
export interface CurrentInputs {
  inputs: TaskInputs;
  basis: Basis;
  fingerprint: string;
  missingTools: string[];
  /** Input files and tools. */
  unreadable: Unreadable[];
}

export interface ScanOptions extends ScanObserver {
  /** By default, the working tree. */
  tree?: FileTree;
  /** Where the project's own ignored files are, if `tree` is a clean copy. */
  projectTree?: FileTree | undefined;
  /** Without one, every byte is read. */
  cache?: StatCache;
}

/** One look at a project: each folder is listed once, and each file hashed once. */
export class Scan {
  readonly tree: FileTree;
  readonly projectTree: FileTree;
  readonly hasher: Hasher;
  readonly cache: StatCache;
  readonly #subject: ScanSubject;
  readonly #stored: Glob;
  readonly #neverMatched: Glob;
  readonly #listings = new Map<string, Promise<Listing>>();
  readonly #tools = new Map<string, ReturnType<Hasher["hashOne"]>>();
  readonly #current = new Map<Task, Promise<CurrentInputs>>();

  constructor(subject: ScanSubject, options: ScanOptions = {}) {
    this.#subject = subject;
    this.tree = options.tree ?? new DiskTree(subject.root);
    this.projectTree = options.projectTree ?? this.tree;
    this.cache = options.cache ?? new StatCache();
    this.hasher = new Hasher(this.cache, options);
    this.#stored = storedFiles(subject.registry);
    this.#neverMatched = ownFiles(subject.registry).or(Glob.of(subject.registry.exclude));
  }

  current(task: Task): Promise<CurrentInputs> {
    return remembered(this.#current, task, () => this.#read(task));
  }

  async outputsDigest(task: Task): Promise<string> {
    return (await this.outputs(task)).digest;
  }

  /** What the task's `outputs` match, ignored files included, since git usually ignores them all. */
  async outputs(task: Task): Promise<TaskInputs> {
    const { wanted, rules } = this.#outputsOf(task);
    const entries: InputEntry[] = [];
    for (const entry of wanted) {
      const listing = await this.#list(anchorsOf(entry), rules, false);
      entries.push({ ...listing, entry, origin: "files" });
    }
    return combineEntries(entries);
  }

  /** How many files each entry of the task's `outputs` matches. It reads none of them. */
  async outputCounts(task: Task): Promise<Record<string, number>> {
    const { wanted, rules } = this.#outputsOf(task);
    const counts: [string, number][] = [];
    for (const entry of wanted) {
      const { nodes } = await selectEntry(this.tree, this.#subject.root, anchorsOf(entry), rules);
      counts.push([entry, nodes.length]);
    }
    return Object.fromEntries(counts);
  }

  #outputsOf(task: Task): { wanted: string[]; rules: SelectionRules } {
    const { wanted, unwanted } = splitEntries(task.outputs);
    const skipped = Glob.of(["**/.git", ...unwanted]);
    return { wanted, rules: { skipped, barred: this.#stored, takesIgnored: true } };
  }

  async #read(task: Task): Promise<CurrentInputs> {
    const { registry, root, env } = this.#subject;
    await requireInsideRoot(this.tree, root, task);
    const inputs = await this.#inputsOf(task);

    const needs: [string, string][] = [];
    for (const need of prerequisitesOf(registry, task)) {
      needs.push([need.name, (await this.current(need)).fingerprint]);
    }
    const tools: [string, string | null][] = [];
    const missingTools: string[] = [];
    const unreadable = [...inputs.unreadable];
    for (const name of task.tools) {
      const tool = await this.#readTool(task, name);
      tools.push([name, tool && "hash" in tool ? tool.hash : null]);
      if (!tool) missingTools.push(name);
      else if ("cause" in tool) unreadable.push({ path: name, cause: tool.cause });
    }

    const basis: Basis = {
      definition: definitionOf(task),
      inputs: inputs.digest,
      env: envDigestsOf(task, env, registry.secrets),
      tools: Object.fromEntries(tools),
      needs: Object.fromEntries(needs),
    };
    return { inputs, basis, fingerprint: fingerprintOf(basis), missingTools, unreadable };
  }

  async #inputsOf(task: Task): Promise<TaskInputs> {
    const { root } = this.#subject;
    const entries: InputEntry[] = [];
    for (const origin of ["files", "optionalFiles"] as const) {
      const { wanted, unwanted } = splitEntries(task[origin]);
      for (const entry of wanted) {
        const listing = await this.#listInput(task, anchorsOf(entry), unwanted);
        entries.push({ ...listing, entry, origin });
      }
    }

    const automatic = withoutRepeats([
      ...(await scriptsOf(this.tree, root, task)),
      ...(await packageFilesOf(this.tree, root, task)),
    ]);
    for (const entry of automatic) {
      if (entries.some((declared) => declared.entry === entry)) continue;
      // These are paths, whatever characters they hold, and never globs.
      const listing = await this.#listInput(task, [{ base: entry, below: [] }], []);
      if (listing.hash !== null || listing.unreadable.length > 0) {
        entries.push({ ...listing, entry, origin: "automatic" });
      }
    }
    return combineEntries(entries);
  }

  #listInput(task: Task, anchors: Anchored[], unwanted: string[]): Promise<Listing> {
    const { outputs, normalizeEol } = task;
    const pattern = anchors.map(({ base, below }) => [
      base,
      below.map((level) => level && String(level)),
    ]);
    const key = JSON.stringify([pattern, unwanted, outputs, normalizeEol]);
    return remembered(this.#listings, key, () => {
      const skipped = this.#neverMatched.or(Glob.of(unwanted));
      const rules = { skipped, barred: this.#stored, takesIgnored: false };
      // With exceptions among the outputs, the walk has to look inside them.
      const withoutOutputs: SelectionRules = outputs.some(isNegated)
        ? { ...rules, isAlsoBarred: matcherOf(outputs) }
        : { ...rules, barred: this.#stored.or(Glob.of(outputs)) };
      return this.#list(anchors, withoutOutputs, normalizeEol);
    });
  }

  async #list(
    anchors: Anchored[],
    rules: SelectionRules,
    normalizesEol: boolean,
  ): Promise<Listing> {
    const selected = await selectEntry(this.tree, this.#subject.root, anchors, rules);
    await this.tree.fetch?.(selected.nodes);
    const { files, unreadable } = await this.hasher.hashAll(selected.nodes, normalizesEol);
    const ofAll = manifestHash(files);
    const named = selected.namedFile && files.find(({ path }) => path === selected.namedFile?.path);
    return {
      files,
      manifestHash: ofAll,
      hash: files.length === 0 ? null : (named?.hash ?? ofAll),
      unreadable: [...selected.unreadable, ...unreadable],
      outsideLinks: selected.outsideLinks,
    };
  }

  async #readTool(task: Task, name: string): ReturnType<Hasher["hashOne"]> {
    const found =
      this.#subject.recordedTool?.(task, name) ?? findProgram(this.#subject, task, name);
    if (found === undefined) return undefined;
    const location = realLocation(found);
    return remembered(this.#tools, location, () => this.hasher.hashOne(location));
  }
}
