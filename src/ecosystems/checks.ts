import { posix } from "node:path";
import { withoutRepeats } from "../support/text.ts";
import { discoverCMake } from "./cmake/checks.ts";
import { Folder, type ProjectFiles } from "./discovery/project-files.ts";
import { type Discovery, merged } from "./discovery/types.ts";
import { discoverGo } from "./go/checks.ts";
import { discoverGradle, discoverMaven } from "./java/checks.ts";
import { discoverPackages } from "./javascript/checks.ts";
import { discoverMake } from "./make/checks.ts";
import { discoverPython } from "./python/checks.ts";
import { discoverCargo } from "./rust/checks.ts";

/** Folders whose manifests are not this project's own checks. */
const NO_SUBPROJECT =
  /^(\..*|docs?|examples?|samples?|fixtures?|templates?|vendor|third[_-]party|external)$/;

export interface DiscoveryOptions {
  env: NodeJS.ProcessEnv;
  /** Give each workspace package its own checks. */
  workspaces: boolean;
}

/** The checks that a project's files describe. It reads them, and starts nothing. */
export async function discover(tree: ProjectFiles, options: DiscoveryOptions): Promise<Discovery> {
  const atRoot = await discoverIn(new Folder(tree, "."), options);
  const { candidates, skipped, warnings } = atRoot;
  if (candidates.length + skipped.length + warnings.length > 0) return atRoot;

  // A root that is no project itself may hold some, such as backend/ and frontend/.
  const folders = tree.files.filter((file) => file.split("/").length === 2).map(posix.dirname);
  const below: Discovery[] = [];
  for (const path of withoutRepeats(folders).filter((name) => !NO_SUBPROJECT.test(name))) {
    const found = await discoverIn(new Folder(tree, path), options);
    for (const item of [...found.candidates, ...found.skipped]) item.name = `${path}:${item.name}`;
    below.push(found);
  }
  return merged(below);
}

async function discoverIn(folder: Folder, options: DiscoveryOptions): Promise<Discovery> {
  const found = merged([
    await discoverPackages(folder, options.workspaces),
    discoverPython(folder, options.env),
    await discoverCargo(folder),
    discoverGo(folder),
    discoverMaven(folder),
    discoverGradle(folder),
    discoverCMake(folder),
  ]);
  return merged([found, discoverMake(folder, found.candidates)]);
}
