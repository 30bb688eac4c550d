import {
  type ClassifiedPath,
  classifyPath,
  matching,
} from "../ecosystems/discovery/generated-paths.ts";
import type { ProjectFiles } from "../ecosystems/discovery/project-files.ts";
import type {
  Candidate,
  Discovery,
  GeneratedPath,
  Skipped,
} from "../ecosystems/discovery/types.ts";
import { matcherOf } from "../inputs/glob.ts";
import type { TaskFile } from "../registry/keys.ts";
import type { Registry } from "../registry/types.ts";
import { remembered } from "../support/memo.ts";
import { listOf, withoutRepeats } from "../support/text.ts";
import { exclusionsFor } from "./exclusions.ts";
import { type Registration, registrationsOf } from "./registration.ts";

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

type TaskPath = ClassifiedPath & Pick<GeneratedPath, "isProduct">;

/** What a discovery adds to a registry. It changes nothing that is there. */
export async function planInit(
  tree: ProjectFiles,
  discovery: Discovery,
  registry: Registry,
): Promise<InitPlan> {
  const candidates = discovery.candidates.toSorted(
    (a, b) => Number(b.prepares ?? false) - Number(a.prepares ?? false),
  );
  const registrations = registrationsOf(candidates, registry);
  const warnings = [...discovery.warnings, ...hiddenTrackedFiles(tree, registry)];
  const plan: InitPlan = {
    added: [],
    existing: [],
    skipped: [...discovery.skipped],
    excluded: [],
    warnings,
  };
  const memory = new Map<string, Promise<ClassifiedPath | undefined>>();
  const classified: ClassifiedPath[] = [];

  for (const candidate of candidates) {
    const registration = registrations.get(candidate);
    const source = candidate.folder.fromRoot(candidate.source);
    if (registration?.kind === "new") {
      const generated = await classifyAll(candidate, memory);
      const needs = candidate.needs.flatMap((need) => registrations.get(need)?.name ?? []);
      const definition = definitionOf(candidate, needs, generated);
      plan.added.push({ name: registration.name, source, definition });
      classified.push(...generated);
    } else if (registration?.kind === "known") {
      plan.existing.push(registration.name);
      warnings.push(...uncoveredFolders(candidate, registration));
    } else if (registration) {
      const reason = "a task of that name runs another command";
      plan.skipped.push({ name: registration.name, source, reason });
    }
  }
  return { ...plan, excluded: exclusionsFor(tree, classified, registry) };
}

async function classifyAll(
  { folder, generated }: Candidate,
  memory: Map<string, Promise<ClassifiedPath | undefined>>,
): Promise<TaskPath[]> {
  const paths: TaskPath[] = [];
  for (const generatedPath of generated) {
    const key = folder.fromRoot(generatedPath.pattern);
    const path = await remembered(memory, key, () => classifyPath(folder, generatedPath));
    if (path) paths.push({ ...path, isProduct: generatedPath.isProduct });
  }
  return paths;
}

function definitionOf(candidate: Candidate, needs: string[], generated: TaskPath[]): TaskFile {
  const { argv, files, optionalFiles, outputs, allowRewrite = [], ...rest } = candidate.definition;
  const { path } = candidate.folder;
  const some = (items: string[]): string[] | undefined =>
    items.length > 0 ? withoutRepeats(items) : undefined;
  const products = generated.filter(({ isProduct }) => isProduct);
  const entries = (isInput: boolean): string[] =>
    products.filter(({ kind }) => (kind === "input") === isInput).map(({ entry }) => entry);
  return {
    argv,
    cwd: path === "." ? undefined : path,
    files,
    optionalFiles,
    needs: some(needs),
    outputs: outputs ?? some(entries(false)),
    // A committed build stays an input, and building it again must give the same bytes.
    allowRewrite: some([...allowRewrite, ...entries(true)]),
    ...rest,
  };
}

/** A workspace package may have gained a dependency since it was registered. */
function uncoveredFolders({ definition }: Candidate, registration: Registration): string[] {
  if (registration.kind !== "known" || !definition.optionalFiles) return [];
  const isCovered = matcherOf(registration.task.files);
  const missing = (definition.files ?? []).filter(
    (path) => !isCovered(path) && !isCovered(`${path}/package.json`),
  );
  if (missing.length === 0) return [];
  return [
    `${registration.name} depends on ${listOf(missing)}, which its "files" do not cover. Add that.`,
  ];
}

function hiddenTrackedFiles({ tracked }: ProjectFiles, { exclude }: Registry): string[] {
  return exclude.flatMap((entry) => {
    const hidden = matching(tracked, entry);
    return hidden.length > 0 ? `"${entry}" in "exclude" hides the tracked ${listOf(hidden)}.` : [];
  });
}
