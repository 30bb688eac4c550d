import { matching, type Ruling, ruleOn } from "../ecosystems/discovery/generated-paths.ts";
import type { Survey } from "../ecosystems/discovery/survey.ts";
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
import { recognise, type Standing } from "./recognise.ts";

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

type RuledPath = Ruling & Pick<GeneratedPath, "isProduct">;

/** What a discovery adds to a registry. It changes nothing that is there. */
export async function planInit(
  survey: Survey,
  discovery: Discovery,
  registry: Registry,
): Promise<InitPlan> {
  const candidates = discovery.candidates.toSorted(
    (a, b) => Number(b.prepares ?? false) - Number(a.prepares ?? false),
  );
  const standings = recognise(candidates, registry);
  const warnings = [...discovery.warnings, ...hiddenTrackedFiles(survey, registry)];
  const plan: InitPlan = {
    added: [],
    existing: [],
    skipped: [...discovery.skipped],
    excluded: [],
    warnings,
  };
  const memory = new Map<string, Promise<Ruling | undefined>>();
  const rulings: Ruling[] = [];

  for (const candidate of candidates) {
    const standing = standings.get(candidate);
    const source = candidate.folder.fromRoot(candidate.source);
    if (standing?.kind === "new") {
      const generated = await ruleOnAll(candidate, memory);
      const needs = candidate.needs.flatMap((need) => standings.get(need)?.name ?? []);
      const definition = definitionOf(candidate, needs, generated);
      plan.added.push({ name: standing.name, source, definition });
      rulings.push(...generated);
    } else if (standing?.kind === "known") {
      plan.existing.push(standing.name);
      warnings.push(...uncoveredFolders(candidate, standing));
    } else if (standing) {
      const reason = "a task of that name runs another command";
      plan.skipped.push({ name: standing.name, source, reason });
    }
  }
  return { ...plan, excluded: exclusionsFor(survey, rulings, registry) };
}

async function ruleOnAll(
  { folder, generated }: Candidate,
  memory: Map<string, Promise<Ruling | undefined>>,
): Promise<RuledPath[]> {
  const ruled: RuledPath[] = [];
  for (const generatedPath of generated) {
    const key = folder.fromRoot(generatedPath.pattern);
    const ruling = await remembered(memory, key, () => ruleOn(folder, generatedPath));
    if (ruling) ruled.push({ ...ruling, isProduct: generatedPath.isProduct });
  }
  return ruled;
}

function definitionOf(candidate: Candidate, needs: string[], generated: RuledPath[]): TaskFile {
  const { argv, files, optionalFiles, outputs, allowRewrite = [], ...rest } = candidate.definition;
  const { path } = candidate.folder;
  const some = (items: string[]): string[] | undefined =>
    items.length > 0 ? withoutRepeats(items) : undefined;
  const products = generated.filter(({ isProduct }) => isProduct);
  const entries = (isKept: boolean): string[] =>
    products.filter(({ kind }) => (kind === "kept") === isKept).map(({ entry }) => entry);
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
function uncoveredFolders({ definition }: Candidate, standing: Standing): string[] {
  if (standing.kind !== "known" || !definition.optionalFiles) return [];
  const isCovered = matcherOf(standing.task.files);
  const missing = (definition.files ?? []).filter(
    (path) => !isCovered(path) && !isCovered(`${path}/package.json`),
  );
  if (missing.length === 0) return [];
  return [
    `${standing.name} depends on ${listOf(missing)}, which its "files" do not cover. Add that.`,
  ];
}

function hiddenTrackedFiles({ tracked }: Survey, { exclude }: Registry): string[] {
  return exclude.flatMap((entry) => {
    const hidden = matching(tracked, entry);
    return hidden.length > 0 ? `"${entry}" in "exclude" hides the tracked ${listOf(hidden)}.` : [];
  });
}
