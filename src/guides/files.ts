import { join } from "node:path";
import { causeOf } from "../support/errors.ts";
import { fileNameFor } from "../support/file-names.ts";
import { readIfPresent } from "../support/files.ts";
import { type DiskPath, pathInside, type RootPath, realLocation } from "../support/paths.ts";
import { decodeText, shorten } from "../support/text.ts";
import type { FrontMatter } from "./front-matter.ts";

const LARGEST_GUIDE = 2 ** 20;

export type GuideFile = { path: RootPath } & (
  | { kind: "absent" }
  | { kind: "invalid"; cause: string }
  | { kind: "valid"; frontMatter: FrontMatter; body: string }
);

export type ValidGuide = Extract<GuideFile, { kind: "valid" }>;

export function guideFolder(profile?: string): string {
  return profile === undefined ? "checks" : `checks/${fileNameFor(profile.normalize())}`;
}

export function guidePath(task: string, profile?: string): string {
  return `${guideFolder(profile)}/${fileNameFor(task)}.md`;
}

/** The files that may guide a task, the preferred one first. */
export function guidePaths(task: string, profile: string | undefined): string[] {
  return profile === undefined ? [guidePath(task)] : [guidePath(task, profile), guidePath(task)];
}

/** The first guide that is valid and enabled, and those passed over on the way. */
export async function findGuide(
  root: DiskPath,
  task: string,
  profile: string | undefined,
): Promise<{ guide: ValidGuide | undefined; skipped: GuideFile[] }> {
  const skipped: GuideFile[] = [];
  for (const path of guidePaths(task, profile)) {
    const file = await readGuideOf(root, path, task);
    if (file.kind === "valid" && file.frontMatter.enabled) return { guide: file, skipped };
    if (file.kind !== "absent") skipped.push(file);
  }
  return { guide: undefined, skipped };
}

export async function readGuideOf(
  root: DiskPath,
  path: RootPath,
  task: string,
): Promise<GuideFile> {
  const file = await readGuideFile(root, path);
  const named = file.kind === "valid" ? file.frontMatter.task : null;
  if (named === null || named.normalize() === task) return file;
  const cause = `its front matter names the task "${shorten(named, 80)}"; write "task: ${task}"`;
  return { path, kind: "invalid", cause };
}

export async function readGuideFile(root: DiskPath, path: RootPath): Promise<GuideFile> {
  let bytes: Buffer | undefined;
  try {
    bytes = readIfPresent(guideLocation(root, path), { mostBytes: LARGEST_GUIDE });
  } catch (error) {
    return { path, kind: "invalid", cause: causeOf(error) };
  }
  if (!bytes) return { path, kind: "absent" };
  const { parseGuide } = await import("./front-matter.ts");
  return { path, ...(await parseGuide(decodeText(bytes))) };
}

/** Guides are shown to agents, so a link must not turn any other file into one. */
function guideLocation(root: DiskPath, path: RootPath): string {
  const location = realLocation(join(root, path));
  const homes = [root, realLocation(join(root, guideFolder()))];
  const isAtHome = homes.some((home) => pathInside(home, location) !== undefined);
  if (isAtHome && /\.md$/i.test(location)) return location;
  throw new Error("it links to something other than a Markdown file of this project");
}
