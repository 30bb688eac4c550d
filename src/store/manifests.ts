import { randomInt } from "node:crypto";
import { linkSync, lstatSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Hasher } from "../inputs/hasher.ts";
import { systemCode } from "../support/errors.ts";
import { namesIn } from "../support/files.ts";
import type { DiskPath } from "../support/paths.ts";
import { type Content, writeDurably } from "./durable.ts";
import { prepareFolders } from "./evidence-folder.ts";
import type { Layout } from "./layout.ts";

// Twenty tasks over 100,000 files have the same manifest of 9 MB. Each run gets a hard link to one
// copy, which is found by its hash. Where links cannot be made, each run has a copy of its own.

/** About 150 files. Below that, a link would save a few blocks of the disk at most. */
const SMALLEST_LINKED_BYTES = 16 * 2 ** 10;

/** Writes a run's manifest to `location`. `hash` is the SHA-256 of `content`. */
export async function writeManifest(
  layout: Layout,
  location: DiskPath,
  { hash, content }: { hash: string; content: Content },
): Promise<void> {
  const known = join(layout.manifests, hash);
  if (await linkIfIntact(known, location, hash)) return;
  await writeDurably(location, content);
  try {
    if (lstatSync(location).size < SMALLEST_LINKED_BYTES) return;
    prepareFolders(layout, layout.manifests);
    linkSync(location, known);
  } catch (error) {
    if (systemCode(error) !== "EEXIST") return;
    // A task that runs in parallel has stored it meanwhile, or else that copy is damaged.
    if (!(await linkIfIntact(known, location, hash))) replaceWithLink(location, known);
  }
}

/** Removes the copies to which no run links any more. */
export function removeUnusedManifests(layout: Layout): void {
  if (!lstatSync(layout.manifests, { throwIfNoEntry: false })?.isDirectory()) return;
  for (const name of namesIn(layout.manifests)) {
    const location = join(layout.manifests, name);
    const stats = lstatSync(location, { throwIfNoEntry: false });
    if (stats?.nlink === 1) rmSync(location, { force: true });
  }
}

async function linkIfIntact(from: DiskPath, to: DiskPath, hash: string): Promise<boolean> {
  if (!lstatSync(from, { throwIfNoEntry: false })?.isFile()) return false;
  const file = await new Hasher().hashOne(from);
  return file !== undefined && "hash" in file && file.hash === hash && replaceWithLink(from, to);
}

function replaceWithLink(from: DiskPath, to: DiskPath): boolean {
  const temporary = `${to}.${randomInt(2 ** 32)}`;
  try {
    linkSync(from, temporary);
    renameSync(temporary, to);
    return true;
  } catch {
    return false;
  } finally {
    rmSync(temporary, { force: true });
  }
}
