import { ECOSYSTEMS } from "../ecosystems/environment.ts";
import type {
  Check,
  EcosystemEnvironment,
  InstalledPackage,
  Program,
} from "../ecosystems/environment-types.ts";
import { matcherOf } from "../inputs/glob.ts";
import type { Scan, ScanSubject } from "../inputs/scan.ts";
import type { TreeNode } from "../inputs/tree.ts";
import { declaresVariable, variableIn } from "../inputs/variables.ts";
import { findExecutable } from "../platform/index.ts";
import { withPrerequisites } from "../registry/graph.ts";
import type { Task } from "../registry/types.ts";
import type { Environment, EnvironmentPart, PackageLists } from "../store/environment.ts";
import type { Layout } from "../store/layout.ts";
import { digestOf } from "../support/digest.ts";
import { causeOf } from "../support/errors.ts";
import { readIfPresent } from "../support/files.ts";
import { lazy, remembered } from "../support/memo.ts";
import { type DiskPath, pathInside } from "../support/paths.ts";
import { count } from "../support/text.ts";
import { checkDescriber } from "./check.ts";
import { digestOfParts } from "./compare.ts";
import { InstallCache, versionsOf } from "./installs.ts";
import { locate, spell, steadyLocation } from "./locations.ts";
import { Machine } from "./machine.ts";
import { settingsFiles } from "./settings.ts";
import { type Toolchain, ToolchainFinder } from "./toolchain.ts";

export interface Install {
  ecosystem: EcosystemEnvironment;
  /** Its name as a part. */
  name: string;
  /** A node_modules or site-packages folder, or Yarn's .pnp.cjs. */
  location: DiskPath;
}

/** What a task would run on now, and where that lies. */
export interface CurrentEnvironment {
  environment: Environment;
  installs: Install[];
}

/** One cache of installs lasts as long as the scans that share a stat cache. */
const INSTALL_CACHES = new WeakMap<object, InstallCache>();

/** Reads tasks' environments at the moment of one scan. It starts nothing. */
export class EnvironmentReader {
  readonly machine: () => Machine;
  readonly checkOf: (task: Task) => Check;
  readonly #project: ScanSubject & { layout: Layout };
  readonly #scan: Scan;
  readonly #finder = new ToolchainFinder();
  readonly #toolchains = new Map<Task, Toolchain>();
  readonly #installs = new Map<DiskPath, { digest: string; count: number }>();

  constructor(project: ScanSubject & { layout: Layout }, scan: Scan) {
    this.#project = project;
    this.#scan = scan;
    this.machine = lazy(() => new Machine(project.layout, project.env));
    this.checkOf = checkDescriber(project);
  }

  toolchainOf(task: Task): Toolchain {
    return remembered(this.#toolchains, task, () => this.#finder.find(this.checkOf(task)));
  }

  /** `outputs` are the parts for its prerequisites, which only their records can give. */
  current(task: Task, outputs: EnvironmentPart[]): Promise<CurrentEnvironment> {
    const { programs, unresolved, ecosystems } = this.toolchainOf(task);
    const { env } = this.checkOf(task);
    const isDeclared = (name: string): boolean =>
      declaresVariable(task.env, name) || Object.hasOwn(task.setEnv, name);
    const variables: EnvironmentPart[] = [];
    for (const name of [...ecosystems.keys()].flatMap((ecosystem) => ecosystem.variables)) {
      const value = isDeclared(name) ? undefined : variableIn(env, name);
      if (value) variables.push({ kind: "variable", name: `$${name}`, digest: digestOf(value) });
    }
    for (const [manager, version] of unresolved) {
      const name = `${manager}'s version`;
      variables.push({ kind: "variable", name, digest: digestOf(version), version });
    }
    return this.#read(task, programs, [...ecosystems.keys()], [...variables, ...outputs]);
  }

  /** For a hook, whose PATH and variables are not the user's: the recorded programs, where they lie. */
  whereRecorded(
    task: Task,
    outputs: EnvironmentPart[],
    recorded: Environment,
  ): Promise<CurrentEnvironment> {
    const programs = recorded.parts.flatMap(({ kind, name, location, chosenBy }): Program[] =>
      kind === "program" && location ? [{ name, location: this.locate(location), chosenBy }] : [],
    );
    const ecosystems = ECOSYSTEMS.filter(({ name }) => recorded.ecosystems.includes(name));
    const variables = recorded.parts.filter(({ kind }) => kind === "variable");
    return this.#read(task, programs, ecosystems, [...variables, ...outputs]);
  }

  /** The versions in each part of kind `packages`, by the part's name. */
  packagesOf({ installs }: CurrentEnvironment): PackageLists {
    const lists = new Map<string, InstalledPackage[]>();
    for (const { name, ecosystem, location } of installs) {
      const { packages } = this.#cache().contentsOf(ecosystem, location);
      lists.set(name, [...(lists.get(name) ?? []), ...packages]);
    }
    return Object.fromEntries([...lists].map(([name, packages]) => [name, versionsOf(packages)]));
  }

  writtenFiles({ ecosystem, location }: Install): DiskPath[] {
    return this.#cache().contentsOf(ecosystem, location).written;
  }

  locate(location: string): DiskPath {
    return locate(this.#project, location);
  }

  async #read(
    task: Task,
    programs: Program[],
    ecosystems: EcosystemEnvironment[],
    given: EnvironmentPart[],
  ): Promise<CurrentEnvironment> {
    const installs = this.#installsOf(task, programs, ecosystems);
    const parts = [
      ...(await this.#programParts(task, programs)),
      ...installs.flatMap((install) => this.#packagesPart(install)),
      ...(await this.#settingsParts(task, ecosystems)),
      ...given,
    ];
    const environment = {
      machine: this.machine().ids,
      digest: digestOfParts(parts),
      ecosystems: ecosystems.map(({ name }) => name),
      parts,
      ...(task.tools.length > 0 && { tools: this.#toolsOf(task) }),
    };
    return { environment, installs };
  }

  /** The project's own script is an input, and what a prerequisite builds counts as its outputs. */
  async #programParts(task: Task, programs: Program[]): Promise<EnvironmentPart[]> {
    const { root, registry } = this.#project;
    const { entries } = (await this.#scan.current(task)).inputs;
    const isCoveredElsewhere = (location: DiskPath): boolean => {
      const path = pathInside(root, location);
      if (path === undefined) return false;
      if (entries.some(({ entry }) => entry === path)) return true;
      if (ECOSYSTEMS.some((ecosystem) => ecosystem.hasInstalled?.(location))) return false;
      return withPrerequisites(registry, [task]).some(({ outputs }) => matcherOf(outputs)(path));
    };
    return programs.flatMap(({ name, location, chosenBy }): EnvironmentPart[] => {
      const file = isCoveredElsewhere(location) ? undefined : this.#finder.read(location);
      if (!file) return [];
      const { digest, version } = file;
      const about = { ...(version && { version }), ...(chosenBy && { chosenBy }) };
      return [
        { kind: "program", name, digest, location: spell(this.#project, location), ...about },
      ];
    });
  }

  #installsOf(task: Task, programs: Program[], ecosystems: EcosystemEnvironment[]): Install[] {
    const check = this.checkOf(task);
    return ecosystems.flatMap((ecosystem) =>
      (ecosystem.installs?.(check, programs) ?? []).map((location) => {
        // A virtual environment's folder is named for the version of Python, which is its own part.
        const path = pathInside(check.root, location)?.replace(/\/lib\/.*site-packages$/is, "");
        return { ecosystem, location, name: path ?? `the ${ecosystem.name} packages` };
      }),
    );
  }

  #packagesPart({ ecosystem, name, location }: Install): EnvironmentPart[] {
    const summary = remembered(this.#installs, location, () =>
      this.#cache().summaryOf(ecosystem, location),
    );
    // A tool may create node_modules only to keep its cache there.
    if (summary.count === 0) return [];
    const about = {
      version: count(summary.count, "package"),
      location: spell(this.#project, location),
    };
    return [{ kind: "packages", name, digest: summary.digest, ...about }];
  }

  async #settingsParts(task: Task, ecosystems: EcosystemEnvironment[]): Promise<EnvironmentPart[]> {
    const lockfiles = ecosystems.flatMap((ecosystem) => ecosystem.lockfiles);
    const files = await settingsFiles(this.#project.root, this.#scan.projectTree, task, lockfiles);
    const { entries } = (await this.#scan.current(task)).inputs;
    const isUndeclared = ({ path }: TreeNode): boolean =>
      !entries.some(({ entry }) => entry === path);
    return files.filter(isUndeclared).map(({ path, location }) => ({
      kind: "settings",
      name: path,
      digest: this.machine().keyedDigest(contentsOf(location)),
      location: path,
    }));
  }

  #toolsOf(task: Task): Record<string, string> {
    const { cwd, env } = this.checkOf(task);
    const found = task.tools.flatMap((name) => {
      const file = findExecutable(name, cwd, env);
      return file ? [[name, spell(this.#project, steadyLocation(file))]] : [];
    });
    return Object.fromEntries(found);
  }

  #cache(): InstallCache {
    const { cache } = this.#scan;
    const create = () => new InstallCache(this.#project.layout, cache.trustsSaved);
    return remembered(INSTALL_CACHES, cache, create);
  }
}

/** A file that we cannot read, the check cannot read either. */
function contentsOf(location: DiskPath): Uint8Array {
  try {
    return readIfPresent(location, { followLink: true }) ?? Buffer.alloc(0);
  } catch (error) {
    return Buffer.from(`\0${causeOf(error)}`);
  }
}
