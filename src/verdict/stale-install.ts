import { relative, sep } from "node:path";
import type { StaleInstall } from "../ecosystems/environment-types.ts";
import type { Reason } from "../store/record.ts";
import type { DiskPath } from "../support/paths.ts";
import { commandLine, listOf } from "../support/text.ts";

const MOST_PACKAGES = 5;

/** The command that mends a stale install. `folder` is relative to the root. */
export type InstallCommand = { argv: string[]; folder: string };

export function describeStale(root: DiskPath, { kind, source, packages }: StaleInstall): string {
  const described = packages.map(({ name, installed, wanted }) => {
    if (kind === "sources") return `${name} ${installed}, which differs from ${wanted}`;
    return installed ? `${name} is ${installed}, not ${wanted}` : `${name} ${wanted} is missing`;
  });
  if (kind === "sources") return `it would import the installed copy of ${listOf(described)}`;
  const more = described.length - MOST_PACKAGES;
  const shown = [...described.slice(0, MOST_PACKAGES), ...(more > 0 ? [`and ${more} more`] : [])];
  return `what is installed is not what ${fromRoot(root, source)} says: ${shown.join("; ")}`;
}

export function cureOf(root: DiskPath, { argv, folder }: StaleInstall): InstallCommand {
  return { argv, folder: fromRoot(root, folder) };
}

export function installLine({ argv, folder }: InstallCommand): string {
  const install = commandLine(argv);
  return folder === "." ? install : `(${commandLine(["cd", folder])} && ${install})`;
}

export function endedOnStaleInstall(root: DiskPath, stale: StaleInstall): Reason {
  const install = cureOf(root, stale);
  return {
    code: "stale-install",
    message: `it ran, but ${describeStale(root, stale)}`,
    names: stale.packages.map(({ name }) => name),
    hint: `Its own install was skipped or did not mend this. First run: ${installLine(install)}`,
    install,
  };
}

function fromRoot(root: DiskPath, location: DiskPath): string {
  return relative(root, location).split(sep).join("/") || ".";
}
