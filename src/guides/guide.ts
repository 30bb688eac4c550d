import { basename, join } from "node:path";
import type { Project } from "../project/project.ts";
import { profileNamed, taskNamed } from "../registry/select.ts";
import { CheckpointError } from "../support/errors.ts";
import { namesIn } from "../support/files.ts";
import { append } from "../support/lists.ts";
import { shorten } from "../support/text.ts";
import {
  findGuide,
  type GuideFile,
  guideFolder,
  guidePath,
  guidePaths,
  readGuideFile,
  type ValidGuide,
} from "./files.ts";

export interface GuideOptions {
  profile?: string | undefined;
}

export interface GuideSummary {
  task: string;
  /** Relative to the root. */
  path: string;
  id: string | null;
  version: number | string | null;
  /** The guide's own switch. The task has another. */
  enabled: boolean;
  taskEnabled: boolean;
  /** The task's. */
  description: string | null;
}

interface GuideAnswer {
  version: 1;
  ok: true;
  root: string;
  profile: string | null;
  warnings: string[];
}

export interface GuideList extends GuideAnswer {
  guides: GuideSummary[];
}

export interface GuideReading extends GuideAnswer {
  guide: GuideSummary & { body: string };
}

/** One guide for each task that has any, without its body. Disabled guides are listed as such. */
export async function listGuides(project: Project, options: GuideOptions = {}): Promise<GuideList> {
  const { root, registry } = project;
  const answer = answerFor(project, options);
  const guides: GuideSummary[] = [];
  for (const name of registry.tasks.keys()) {
    const { guide, skipped } = await findGuide(root, name, options.profile);
    const listed = guide ?? skipped.find((file) => file.kind === "valid");
    if (listed) guides.push(summaryOf(project, name, listed));
    append(answer.warnings, warningsAbout(skipped));
  }
  append(answer.warnings, await strayGuides(project, options.profile));
  return { ...answer, guides };
}

/** Reads no other task's guide, and no other profile's. */
export async function readGuide(
  project: Project,
  task: string,
  options: GuideOptions = {},
): Promise<GuideReading> {
  const { name } = taskNamed(project.registry, task);
  const answer = answerFor(project, options);
  const { guide, skipped } = await findGuide(project.root, name, options.profile);
  if (!guide) throw noGuide(name, skipped[0], options.profile);
  return {
    ...answer,
    warnings: warningsAbout(skipped),
    guide: { ...summaryOf(project, name, guide), body: guide.body },
  };
}

export function noGuide(
  task: string,
  file: GuideFile | undefined,
  profile: string | undefined,
): CheckpointError {
  const refusal = (message: string): CheckpointError => new CheckpointError("no-guide", message);
  if (file?.kind === "invalid") {
    return refusal(`${file.path} is not a valid guide: ${file.cause}. Correct it.`);
  }
  if (file?.kind === "valid") {
    const flag = file.path === guidePath(task) ? "" : ` --profile ${profile}`;
    const command = `checkpoint enable ${task} --guide${flag}`;
    return refusal(`The guide ${file.path} is disabled. To switch it on, run: ${command}`);
  }
  return refusal(`${task} has no guide. Write one in ${file?.path ?? guidePath(task)}.`);
}

function answerFor({ root, registry }: Project, { profile }: GuideOptions): GuideAnswer {
  if (profile !== undefined) profileNamed(registry, profile);
  return { version: 1, ok: true, root, profile: profile ?? null, warnings: [] };
}

function summaryOf({ registry }: Project, name: string, guide: ValidGuide): GuideSummary {
  const { id, version, enabled } = guide.frontMatter;
  const { enabled: taskEnabled, description = null } = taskNamed(registry, name);
  return { task: name, path: guide.path, id, version, enabled, taskEnabled, description };
}

function warningsAbout(files: GuideFile[]): string[] {
  return files
    .filter((file) => file.kind === "invalid")
    .map(({ path, cause }) => skipping(path, cause));
}

function skipping(path: string, cause: string): string {
  return `${path} was skipped: ${cause}.`;
}

/** Files that are meant as a task's guide but are not named as one, as after a rename. */
async function strayGuides(project: Project, profile?: string): Promise<string[]> {
  const { root, registry } = project;
  const inUse = [...registry.tasks.keys()].flatMap((name) => guidePaths(name, profile));
  const namesInUse = new Set(inUse.map((path) => basename(path)));
  const warnings: string[] = [];
  for (const folder of new Set([guideFolder(profile), guideFolder()])) {
    for (const name of namesIn(join(root, folder)).sort()) {
      if (!name.endsWith(".md") || namesInUse.has(name.normalize())) continue;
      const file = await readGuideFile(root, `${folder}/${name}`);
      // As in "test:unit.md", whose colon is not escaped.
      const stem = basename(name, ".md").normalize();
      const byName = registry.tasks.has(stem) ? stem : null;
      const task = (file.kind === "valid" ? file.frontMatter.task : null) ?? byName;
      if (task === null) continue;
      const cause = registry.tasks.has(task.normalize())
        ? `the guide of ${task} must be named ${basename(guidePath(task))}`
        : `no task "${shorten(task, 80)}" is registered`;
      warnings.push(skipping(file.path, cause));
    }
  }
  return warnings;
}
