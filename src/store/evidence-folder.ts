import { existsSync, lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { REGISTRY_PATH } from "../registry/types.ts";
import { CheckpointError, causeOf } from "../support/errors.ts";
import { namesIn, readIfPresent } from "../support/files.ts";
import { type DiskPath, pathInside, realLocation } from "../support/paths.ts";
import { writeFailure } from "./durable.ts";
import type { Layout } from "./layout.ts";

// It also marks the folder as ours.
const ATTRIBUTES = "# checkpoint evidence: its hashes need every byte as it is.\n* -text\n";
const OUR_NAMES = new Set(["runs", "refusals", "notes", ".local"]);
const PLACEHOLDER = /^(\.git(keep|ignore|attributes)|\.keep|\.DS_Store|Thumbs\.db)$/;

/** Our folder is hidden from every task's inputs, so even readers refuse one that is not ours. */
export function requireOwnStorage(layout: Layout): void {
  const places = { state: dirname(layout.state), evidence: layout.evidence };
  for (const [key, location] of Object.entries(places)) {
    const real = pathInside(layout.root, realLocation(location));
    const spelled = pathInside(layout.root, location);
    if (real?.toLowerCase().normalize() === spelled?.toLowerCase()) continue;
    throw new CheckpointError(
      "outside-root",
      `${spelled} leads through a symbolic link, and records must stay in the project. ` +
        `Set "${key}" in ${REGISTRY_PATH} to a real path inside the root.`,
    );
  }

  const cause = whyForeign(layout);
  if (cause !== undefined) {
    throw new CheckpointError(
      "foreign-data",
      `${layout.evidencePath} cannot be used for checkpoint's evidence: ${cause}. It was left alone; ` +
        `set "evidence" in ${REGISTRY_PATH} to another path, such as ".checkpoint/evidence".`,
    );
  }
  // Through a planted link, readers would trust and pruning would delete what lies elsewhere.
  for (const name of OUR_NAMES) requireFolderOrNothing(layout, join(layout.evidence, name));
}

export function whyForeign({ evidence }: Layout): string | undefined {
  try {
    const stats = lstatSync(evidence, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (!stats.isDirectory()) return "it is not a folder";
    const attributes = readIfPresent(join(evidence, ".gitattributes"))?.toString();
    if (attributes?.startsWith("# checkpoint evidence")) return undefined;

    // An upload may have dropped the dotfiles.
    const names = namesIn(evidence);
    const hasLogs = names.includes("runs") || names.includes(".local");
    const stranger = names.find(
      (name) =>
        !(OUR_NAMES.has(name) || PLACEHOLDER.test(name) || (hasLogs && name.endsWith(".log"))),
    );
    return stranger === undefined ? undefined : `it holds other data, such as ${stranger}`;
  } catch (error) {
    return causeOf(error);
  }
}

/** Creates the folders that a write needs, and refuses a link planted in place of one. */
export function prepareFolders(layout: Layout, ...folders: string[]): void {
  try {
    mkdirSync(layout.evidence, { recursive: true });
    for (const folder of [layout.local, ...folders]) makeRealFolder(layout, folder);
    writeIfAbsent(join(layout.evidence, ".gitattributes"), ATTRIBUTES);
    writeIfAbsent(join(layout.local, ".gitignore"), "*\n");
  } catch (error) {
    throw writeFailure(layout.evidencePath, error);
  }
}

function makeRealFolder(layout: Layout, folder: string): void {
  if (folder === layout.evidence) return;
  makeRealFolder(layout, dirname(folder));
  requireFolderOrNothing(layout, folder);
  mkdirSync(folder, { recursive: true });
}

function requireFolderOrNothing(layout: Layout, folder: string): void {
  const stats = lstatSync(folder, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) return;
  const message = `${pathInside(layout.root, folder)} should be a folder, not a file or link. Move it away.`;
  throw new CheckpointError("foreign-data", message);
}

function writeIfAbsent(location: DiskPath, text: string): void {
  const stats = lstatSync(location, { throwIfNoEntry: false });
  // A crash or a full disk may have left it empty.
  if (!stats || (stats.isFile() && stats.size === 0)) writeFileSync(location, text);
}

export function hasLocalFolder(layout: Layout): boolean {
  return existsSync(layout.local) && lstatSync(layout.local).isDirectory();
}
