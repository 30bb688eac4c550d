import { lstatSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type FolderEntry, readEntries } from "../../../inputs/folder-entries.ts";
import { childPath } from "../../../inputs/tree.ts";
import { isWindows } from "../../../platform/system.ts";
import type { DiskPath } from "../../../support/paths.ts";
import { cloneFile } from "../clone-file.ts";
import { destinationOf, type Move, type Relocation } from "../relocation.ts";

/** Copying this much takes about as long as starting Node. */
const SMALL_INSTALL = { entries: 500, bytes: 16 * 2 ** 20 };
const LARGEST_LAUNCHER_BYTES = 2 ** 20;

/** How one kind of installer lays out its folder. Paths are relative to that folder. */
export interface InstallLayout {
  /** A cache or a build product, which a clean run must neither read nor change. */
  isLeftOut(path: string, entry: FolderEntry): boolean;
  /** A folder of packages or launchers, as opposed to one package. */
  isContainer(path: string): boolean;
  /** A file into which the installer may have written the project's absolute path. */
  mayNameProject(path: string): boolean;
}

/** A folder of installed packages, such as `node_modules` or `.venv`. */
export interface Install extends Move {
  layout: InstallLayout;
}

export interface InstallEntry extends FolderEntry {
  install: Install;
  path: string;
  location: DiskPath;
}

/** The packages, links and loose files of an install. It does not look inside a package. */
export function listInstall(install: Install): InstallEntry[] {
  const entries = entriesIn(install, "");
  for (const entry of entries) {
    if (entry.kind !== "folder" || isPackage(entry)) continue;
    for (const inner of entriesIn(install, entry.path)) entries.push(inner);
  }
  return entries;
}

export function isPackage({ kind, install, path }: InstallEntry): boolean {
  return kind === "folder" && !install.layout.isContainer(path);
}

/** Stops counting at the limit, so that it costs the same however large the installs are. */
export function isSmall(listed: readonly InstallEntry[]): boolean {
  const entries = [...listed];
  let bytes = 0;
  for (const [at, entry] of entries.entries()) {
    if (entry.kind === "file") bytes += lstatSync(entry.location).size;
    if (entries.length > SMALL_INSTALL.entries || bytes > SMALL_INSTALL.bytes) return false;
    if (entry.kind !== "folder" || (at < listed.length && !isPackage(entry))) continue;
    for (const inner of entriesIn(entry.install, entry.path)) entries.push(inner);
  }
  return true;
}

/**
 * Puts the listed entries into the copy: each package as one link to the original, unless
 * `isCopied`, and each link and launcher so that it leads to the copy. What is there already stays.
 */
export function mirror(
  listed: readonly InstallEntry[],
  relocation: Relocation,
  isCopied: (entry: InstallEntry) => boolean,
): void {
  const entries = [...listed];
  for (const [at, entry] of entries.entries()) {
    const to = join(entry.install.to, entry.path);
    const present = lstatSync(to, { throwIfNoEntry: false });
    if (present && !(present.isDirectory() && entry.kind === "folder")) continue;
    if (entry.kind === "link") relocation.link(destinationOf(entry.location), to);
    if (entry.kind === "file") copyInstalledFile(entry, to, relocation);
    if (entry.kind !== "folder") continue;

    const isListed = at < listed.length;
    if (isListed && isPackage(entry) && !present && !isCopied(entry)) {
      symlinkSync(entry.location, to, "junction");
      continue;
    }
    mkdirSync(to, { recursive: true });
    if (isListed && !isPackage(entry)) continue;
    for (const inner of entriesIn(entry.install, entry.path)) entries.push(inner);
  }
}

function entriesIn(install: Install, folder: string): InstallEntry[] {
  return readEntries(join(install.from, folder))
    .map((entry) => {
      const path = childPath(folder, entry.name);
      return { ...entry, install, path, location: join(install.from, path) };
    })
    .filter((entry) => !install.layout.isLeftOut(entry.path, entry));
}

function copyInstalledFile(entry: InstallEntry, to: DiskPath, relocation: Relocation): void {
  const { install, path, location } = entry;
  const stats = lstatSync(location);
  if (stats.size > LARGEST_LAUNCHER_BYTES && install.layout.mayNameProject(path)) {
    // A program such as ruff, which is 30 MB and names no path. Linking it on Windows takes a privilege.
    if (isWindows) cloneFile(location, to);
    else symlinkSync(location, to, "file");
    return;
  }
  const bytes = install.layout.mayNameProject(path) ? readFileSync(location) : undefined;
  if (!bytes || bytes.includes(0)) cloneFile(location, to);
  else writeFileSync(to, relocation.inText(bytes.toString()), { mode: stats.mode, flag: "wx" });
}
