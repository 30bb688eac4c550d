import { CheckpointError } from "../../support/errors.ts";
import { count } from "../../support/text.ts";
import type { Folder } from "../discovery/project-files.ts";
import { type Discovery, discovered, merged } from "../discovery/types.ts";
import {
  lacksDependencies,
  packageManagerOf,
  readPackage,
  unreadablePackage,
} from "./package-json.ts";
import { discoverScripts, fansOut } from "./scripts.ts";
import { discoverMembers, readWorkspace } from "./workspaces.ts";

export async function discoverPackages(folder: Folder, splits: boolean): Promise<Discovery> {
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
