import { posix } from "node:path";
import { CheckpointError } from "../support/errors.ts";
import { count, withoutRepeats } from "../support/text.ts";
import {
  discoverCargo,
  discoverCMake,
  discoverGo,
  discoverGradle,
  discoverMaven,
} from "./discovery/compiled.ts";
import { Folder, type Survey } from "./discovery/survey.ts";
import { type Discovery, discovered, merged } from "./discovery/types.ts";
import {
  lacksDependencies,
  packageManagerOf,
  readPackage,
  unreadablePackage,
} from "./javascript/package-json.ts";
import { discoverScripts, fansOut } from "./javascript/scripts.ts";
import { discoverMembers, readWorkspace } from "./javascript/workspaces.ts";
import { discoverMake } from "./make/checks.ts";
import { discoverPython } from "./python/checks.ts";

/** Folders whose manifests are not this project's own checks. */
const NO_SUBPROJECT =
  /^(\..*|docs?|examples?|samples?|fixtures?|templates?|vendor|third[_-]party|external)$/;

export interface DiscoveryOptions {
  env: NodeJS.ProcessEnv;
  /** Give each workspace package its own checks. */
  workspaces: boolean;
}

/** The checks that a project's files describe. It reads them, and starts nothing. */
export async function discover(survey: Survey, options: DiscoveryOptions): Promise<Discovery> {
  const atRoot = await discoverIn(new Folder(survey, "."), options);
  const { candidates, skipped, warnings } = atRoot;
  if (candidates.length + skipped.length + warnings.length > 0) return atRoot;

  // A root that is no project itself may hold some, such as backend/ and frontend/.
  const folders = survey.files.filter((file) => file.split("/").length === 2).map(posix.dirname);
  const below: Discovery[] = [];
  for (const path of withoutRepeats(folders).filter((name) => !NO_SUBPROJECT.test(name))) {
    const found = await discoverIn(new Folder(survey, path), options);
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

async function discoverPackages(folder: Folder, splits: boolean): Promise<Discovery> {
  const root = readPackage(folder);
  const isRoot = folder.path === ".";
  const workspace = root && isRoot ? await readWorkspace(root) : undefined;
  const { members = [], warnings = [] } = workspace ?? {};
  if (!root && folder.has("package.json")) warnings.push(unreadablePackage(folder));
  if (splits && isRoot && members.length === 0) throw noWorkspaces(warnings);
  if (!root) return discovered([], warnings);

  const manager = packageManagerOf(root);
  const own = discoverScripts(root, manager, members);
  if (own.candidates.length + members.length > 0 && lacksDependencies(root)) {
    const source = folder.fromRoot("package.json");
    warnings.push(`The dependencies of ${source} are not installed. First run: ${manager} install`);
  }
  if (!workspace || !splits) {
    const advice = `To give ${count(members.length, "workspace package")} their own checks, run: checkpoint init --workspaces`;
    return merged([own, discovered([], members.length > 0 ? [...warnings, advice] : warnings)]);
  }

  // A script that calls every package would be due after any edit, and repeat their checks.
  const calling = own.candidates.filter(({ name }) => fansOut(root, name));
  const reason = "it only calls the workspace packages, which get their own checks";
  const kept = own.candidates.filter((candidate) => !calling.includes(candidate));
  for (const candidate of kept) candidate.needs = candidate.needs.filter((n) => kept.includes(n));
  const skipped = calling.map(({ name, source }) => ({ name, source, reason }));
  return merged([
    discoverMembers(workspace, manager),
    { candidates: kept, skipped: [...own.skipped, ...skipped], warnings },
  ]);
}

function noWorkspaces(warnings: string[]): CheckpointError {
  const advice =
    'List them under "workspaces" in package.json or in pnpm-workspace.yaml, or leave out --workspaces.';
  return new CheckpointError(
    "usage",
    ["No workspace packages were found.", ...warnings, advice].join(" "),
  );
}
