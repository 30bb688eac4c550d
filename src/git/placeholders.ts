/**
 * The Linux sandboxes of Claude Code and Codex keep a command from creating certain names by
 * mounting /dev/null on them. Bubblewrap makes each mount point as an empty file with mode 0444,
 * which is what the rest of the system sees until the command ends. Neither is part of the project.
 */
import type { Stats } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readText } from "../platform/procfs.ts";
import { lazy, remembered } from "../support/memo.ts";
import { lstatAt } from "../support/optional-files.ts";
import type { DiskPath } from "../support/paths.ts";
import { askGit } from "./git.ts";
import { fieldsOf } from "./listing.ts";
import { workTreeAround } from "./work-tree.ts";

const PROTECTED = new Set([
  ...[".bashrc", ".bash_profile", ".profile", ".zshrc", ".zprofile", ".ripgreprc"],
  ...[".gitconfig", ".gitmodules", ".mcp.json", ".vscode", ".idea", ".claude", ".codex", ".agents"],
]);
/** A project may well have these, so they are taken for placeholders only beside one of the above. */
const PROTECTED_COMMON = new Set([
  "HEAD",
  "config",
  "hooks",
  "objects",
  "refs",
  "scripts",
  ".github",
]);
const PROTECTED_IN_CLAUDE_FOLDER = new Set([
  "commands",
  "agents",
  "skills",
  "hooks",
  "settings.json",
  "settings.local.json",
]);

/** The device number of /dev/null. */
const NULL_DEVICE = 0x103;

/** A sandbox's mounts are all made before its command starts. */
const nullMounts = lazy((): DiskPath[] => {
  const mounts = (readText("/proc/self/mountinfo") ?? "").split("\n").map((row) => row.split(" "));
  const unescaped = (text: string): string =>
    text.replace(/\\([0-7]{3})/g, (_, code: string) =>
      String.fromCharCode(Number.parseInt(code, 8)),
    );
  return mounts.flatMap(({ 3: source, 4: point = "" }) =>
    source?.endsWith("/null") ? unescaped(point) : [],
  );
});

/** A folder's entries, less the placeholders. A file that git tracks is never one. */
export async function withoutPlaceholders<Entry extends { name: string }>(
  folder: DiskPath,
  entries: Entry[],
): Promise<Entry[]> {
  if (process.platform !== "linux") return entries;
  const names = [...maskedIn(folder), ...mountPointsAmong(folder, entries)];
  if (names.length === 0) return entries;
  const placeholders = await untrackedAmong(folder, names);
  return entries.filter(({ name }) => !placeholders.includes(name));
}

/** The same for untracked paths, which are relative to `top`. */
export async function pathsWithoutPlaceholders(top: DiskPath, paths: string[]): Promise<string[]> {
  const byFolder = new Map<DiskPath, { name: string; path: string }[]>();
  for (const path of paths) {
    remembered(byFolder, join(top, dirname(path)), () => []).push({ name: basename(path), path });
  }
  const kept: string[] = [];
  for (const [folder, entries] of byFolder) {
    for (const { path } of await withoutPlaceholders(folder, entries)) kept.push(path);
  }
  return kept;
}

async function untrackedAmong(folder: DiskPath, names: string[]): Promise<string[]> {
  if (!workTreeAround(folder)) return names;
  const pathspecs = names.map((name) => `:(literal)${name}`);
  const output = await askGit(["ls-files", "-z", "--", ...pathspecs], { cwd: folder });
  const tracked = output ? fieldsOf(output) : names;
  return names.filter((name) => !tracked.includes(name));
}

/** As seen from inside the sandbox, under any name, since users add their own. */
function maskedIn(folder: DiskPath): string[] {
  return nullMounts()
    .filter((point) => dirname(point) === folder)
    .filter((point) => {
      const stats = lstatAt(point);
      return stats?.isCharacterDevice() && stats.rdev === NULL_DEVICE;
    })
    .map((point) => basename(point));
}

/** As seen from outside, or from a second sandbox that found them there. */
function mountPointsAmong(folder: DiskPath, entries: readonly { name: string }[]): string[] {
  const among = (known: ReadonlySet<string>): string[] =>
    entries
      .filter(({ name }) => known.has(name) && isMountPoint(lstatAt(`${folder}/${name}`)))
      .map(({ name }) => name);
  const found = among(folder.endsWith("/.claude") ? PROTECTED_IN_CLAUDE_FOLDER : PROTECTED);
  // In a checkout that was made read-only as a whole, the mode tells nothing.
  if (found.length === 0 || ((lstatAt(folder)?.mode ?? 0) & 0o200) === 0) return [];
  return [...found, ...among(PROTECTED_COMMON)];
}

function isMountPoint(stats: Stats | undefined): boolean {
  // The umask may take away read permissions too.
  return stats?.isFile() === true && stats.size === 0 && (stats.mode & 0o333) === 0;
}
