import { statSync } from "node:fs";
import { basename, dirname, join, posix } from "node:path";
import { EnvironmentReader } from "../../environment/reader.ts";
import { settingsFiles } from "../../environment/settings.ts";
import { foldersUpToRoot } from "../../inputs/automatic.ts";
import { DiskTree } from "../../inputs/disk-tree.ts";
import { resolvePath } from "../../inputs/resolve.ts";
import type { Task } from "../../registry/types.ts";
import { filesUpFrom } from "../../support/optional-files.ts";
import type { DiskPath, RootPath } from "../../support/paths.ts";
import { cloneFile } from "./clone-file.ts";
import type { Source } from "./source.ts";
import type { SourceFile } from "./source-files.ts";

export type SettingsFile = Extract<SourceFile, { kind: "file" }>;

/** Without them, a shim in the copy would start another toolchain than the one that is recorded. */
const VERSION_FILES = [
  ...["python", "ruby", "node", "go", "java"].map((language) => `.${language}-version`),
  ...[".nvmrc", ".tool-versions", "mise.toml", ".mise.toml", "mise.local.toml"],
  ...["rust-toolchain", "rust-toolchain.toml"],
];

/**
 * The settings files that the task's run records, and the files that choose its toolchain. They are
 * looked up just before it starts, and are in no snapshot, because that is when the run reads them.
 */
export async function settingsOf({ project, scan }: Source, task: Task): Promise<SettingsFile[]> {
  const { root } = project;
  const { ecosystems } = new EnvironmentReader(project, scan).toolchainOf(task);
  const lockfiles = [...ecosystems.keys()].flatMap((ecosystem) => ecosystem.lockfiles);
  const ignored = await settingsFiles(root, new DiskTree(root), task, lockfiles);
  const files = ignored.map(({ path, location }) => settingsFile(path, location));

  for (const folder of foldersUpToRoot(task.cwd)) {
    for (const path of VERSION_FILES.map((name) => posix.join(folder, name))) {
      const found = await resolvePath(scan.tree, root, path);
      if (found.kind !== "found" || found.node.kind !== "file") continue;
      await scan.tree.fetch?.([found.node]);
      files.push(settingsFile(path, found.node.location));
    }
  }
  return files;
}

/** Version managers also search the folders above a project. */
export function copyVersionFilesAbove(root: DiskPath, copy: DiskPath): void {
  for (const name of VERSION_FILES) {
    const [nearest] = filesUpFrom(dirname(root), [name]);
    if (nearest) cloneFile(nearest, join(dirname(copy), basename(nearest)));
  }
}

/** Always as a file: `.env` may be a link to a place that the copy lacks. */
function settingsFile(path: RootPath, location: DiskPath): SettingsFile {
  const mtimeMs = statSync(location, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const place = { path, spelling: path, location, isIgnored: true };
  return { ...place, kind: "file", mtimeMs, needsExecutableBit: false };
}
