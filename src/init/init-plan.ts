import { nonEmpty } from "../ecosystems/discovery/definition.ts";
import type { Discovery } from "../ecosystems/discovery/discover.ts";
import {
  type ClassifiedPath,
  classifyPath,
  matching,
} from "../ecosystems/discovery/generated-paths.ts";
import type { ProjectFiles } from "../ecosystems/discovery/project-files.ts";
import type { Candidate, GeneratedPath, Skipped } from "../ecosystems/discovery/types.ts";
import { matcherOf } from "../inputs/glob.ts";
import { formatInline } from "../registry/edit/format.ts";
import type { TaskFile } from "../registry/keys.ts";
import type { Registry, Task } from "../registry/types.ts";
import { append, reachable } from "../support/lists.ts";
import { remembered } from "../support/memo.ts";
import { listOf, withoutRepeats } from "../support/text.ts";
import { exclusionsFor } from "./exclusions.ts";
import { type Registration, registrationsOf } from "./registration.ts";
import { namingTests } from "./test-naming.ts";

export interface PlannedTask {
  name: string;
  /** The file that it was found in. */
  source: string;
  definition: TaskFile;
}

export interface InitPlan {
  added: PlannedTask[];
  /** The registered tasks that were found again. */
  existing: string[];
  skipped: Skipped[];
  /** What joins the registry's `exclude`. */
  excluded: string[];
  warnings: string[];
}

type Registrations = Map<Candidate, Registration>;
type TaskPath = ClassifiedPath & Pick<GeneratedPath, "isProduct" | "isOurs">;

/** What a discovery adds to a registry, and the folders that we chose for it. It changes nothing that is there. */
export async function planInit(
  tree: ProjectFiles,
  discovery: Discovery,
  registry: Registry,
): Promise<{ plan: InitPlan; ownFolders: string[] }> {
  const registrations = registrationsOf(discovery, registry);
  skipDependentsOfRemoved(discovery.candidates, registrations);
  dropUnusedPrerequisites(discovery.candidates, registrations);
  const warnings = [...discovery.warnings, ...hiddenTrackedFiles(tree, registry)];
  const plan: InitPlan = {
    added: [],
    existing: [],
    skipped: [...discovery.skipped],
    excluded: [],
    warnings,
  };
  const memory = new Map<string, Promise<ClassifiedPath | undefined>>();
  const paths: TaskPath[] = [];
  const uncounted: string[] = [];

  for (const candidate of discovery.candidates) {
    const registration = registrations.get(candidate);
    if (!registration) continue;
    const { name } = registration;
    const { source } = candidate.proposal;
    if (registration.kind === "new") {
      const { definition, generated: reports, warning } = namingTests(candidate, name);
      const { folder } = candidate;
      const written = [...candidate.generated, ...reports.map((path) => ({ ...path, folder }))];
      const generated = await classifyAll(written, memory);
      const needs = candidate.needs.flatMap((need) => taskNameOf(registrations.get(need)) ?? []);
      plan.added.push({
        name,
        source,
        definition: definitionOf({ ...candidate, definition }, needs, generated),
      });
      if (warning) warnings.push(warning);
      append(paths, generated);
      if (candidate.role === "test" && !countsTests(candidate)) uncounted.push(name);
    } else if (registration.kind === "known") {
      plan.existing.push(name);
      append(warnings, [
        ...uncoveredFolders(candidate, registration.task),
        ...missingRebuild(candidate, registration.task),
      ]);
    } else {
      plan.skipped.push({ name, source, reason: registration.reason });
    }
  }
  if (uncounted.length > 0) {
    warnings.push(
      `No count of tests can be read from ${listOf(uncounted, 6)}, so a run without tests would pass. Give it an "expect".`,
    );
  }

  const ours = paths.filter(({ isOurs, kind }) => isOurs && kind === "excluded");
  plan.excluded = exclusionsFor(
    tree,
    paths.filter((path) => !ours.includes(path)),
    registry,
  );
  return { plan, ownFolders: withoutRepeats(ours.map(({ entry }) => entry)) };
}

/** Without the build that it needs, a check could test an old one. */
function skipDependentsOfRemoved(candidates: Candidate[], registrations: Registrations): void {
  const isRemoved = (need: Candidate): boolean => registrations.get(need)?.kind === "removed";
  for (const candidate of newAmong(candidates, registrations)) {
    const removed = [...withAllNeeds(candidate.needs)].find(isRemoved);
    if (!removed) continue;
    const reason = `it needs ${removed.name}, which was removed`;
    registrations.set(candidate, { kind: "removed", name: candidate.name, reason });
  }
}

/** A step that only prepares is of no use alone. */
function dropUnusedPrerequisites(candidates: Candidate[], registrations: Registrations): void {
  const added = newAmong(candidates, registrations);
  const wanted = withAllNeeds(added.filter(({ proposal }) => !proposal.isPrerequisite));
  for (const candidate of added) {
    if (!wanted.has(candidate)) registrations.delete(candidate);
  }
}

function newAmong(candidates: Candidate[], registrations: Registrations): Candidate[] {
  return candidates.filter((candidate) => registrations.get(candidate)?.kind === "new");
}

function withAllNeeds(candidates: Candidate[]): Set<Candidate> {
  return new Set(reachable(candidates, ({ needs }) => needs));
}

function taskNameOf(registration: Registration | undefined): string | undefined {
  if (registration?.kind === "removed") return undefined;
  return registration?.kind === "new" ? registration.name : registration?.task.name;
}

function countsTests({ definition: { expect = {} } }: Candidate): boolean {
  return Boolean(expect.minTests ?? expect.junit ?? expect.tap);
}

async function classifyAll(
  generated: Candidate["generated"],
  memory: Map<string, Promise<ClassifiedPath | undefined>>,
): Promise<TaskPath[]> {
  const paths: TaskPath[] = [];
  for (const each of generated) {
    const { folder, pattern, isProduct = false, isOurs = false } = each;
    const path = await remembered(memory, folder.fromRoot(pattern), () =>
      classifyPath(folder, each),
    );
    if (path) paths.push({ ...path, isProduct, isOurs });
  }
  return paths;
}

function definitionOf(candidate: Candidate, needs: string[], generated: TaskPath[]): TaskFile {
  const { argv, files, optionalFiles, outputs, allowRewrite = [], ...rest } = candidate.definition;
  const { path } = candidate.folder;
  const products = generated.filter(({ isProduct }) => isProduct);
  const committed = products.filter(({ kind }) => kind === "input").map(({ entry }) => entry);
  const uncommitted = products.filter(({ kind }) => kind !== "input").map(({ entry }) => entry);
  const caches = uncommitted.length > 0 ? (candidate.caches ?? []) : [];
  return {
    argv,
    cwd: path === "." ? undefined : path,
    files,
    optionalFiles,
    needs: nonEmpty(needs),
    outputs: outputs ?? nonEmpty([...uncommitted, ...caches.map((pattern) => `!${pattern}`)]),
    // A committed build stays an input, and building it again must give the same bytes.
    allowRewrite: nonEmpty([...allowRewrite, ...committed]),
    ...rest,
  };
}

/** A workspace package may have gained a dependency since it was registered. */
function uncoveredFolders({ definition }: Candidate, { name, files }: Task): string[] {
  if (!definition.optionalFiles?.includes("**")) return [];
  const isCovered = matcherOf(files);
  const missing = (definition.files ?? []).filter(
    (path) => !isCovered(path) && !isCovered(`${path}/package.json`),
  );
  if (missing.length === 0) return [];
  return [`${name} depends on ${listOf(missing)}, which its "files" do not cover. Add that.`];
}

function missingRebuild({ definition: { rebuild } }: Candidate, task: Task): string[] {
  if (!rebuild || task.rebuild || task.clean) return [];
  return [`${task.name} could test an old build. Add to it: "rebuild": ${formatInline(rebuild)}`];
}

function hiddenTrackedFiles({ tracked }: ProjectFiles, { exclude }: Registry): string[] {
  return exclude.flatMap((entry) => {
    const hidden = matching(tracked, entry);
    return hidden.length > 0 ? `"${entry}" in "exclude" hides the tracked ${listOf(hidden)}.` : [];
  });
}
