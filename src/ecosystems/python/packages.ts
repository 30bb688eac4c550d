import { basename, dirname, join } from "node:path";
import { homeFolder } from "../../platform/home.ts";
import { isWindows } from "../../platform/system.ts";
import { sha256 } from "../../support/digest.ts";
import { fieldsOf, jsonAt, namesAt, statAt, textAt, textOf } from "../../support/optional-files.ts";
import { type DiskPath, realLocation } from "../../support/paths.ts";
import type { InstallContents } from "../environment-types.ts";

export interface Distribution {
  /** Normalised, as in lockfiles. */
  name: string;
  version: string;
  /** Its `.dist-info` or `.egg-info`. */
  metadata: DiskPath;
  /** Where it came from, if not from an index. */
  url: string | undefined;
  isEditable: boolean;
}

export function normalName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, "-");
}

/** The folders that this interpreter imports packages from, a virtual environment's own first. */
export function sitePackagesOf(python: DiskPath, env: NodeJS.ProcessEnv): DiskPath[] {
  const venv = dirname(dirname(python));
  const settings = textAt(join(venv, "pyvenv.cfg"));
  const real = realLocation(python);
  const own = settings === undefined ? [] : foldersBelow(venv, "");
  if (settings && !/^include-system-site-packages *= *true/im.test(settings)) return own;
  const prefix = isWindows ? dirname(real) : dirname(dirname(real));
  const version = /^python\d+\.\d+/.exec(basename(real))?.[0] ?? "";
  const ofUser = userFolders(prefix, version, env).filter(statAt);
  const ofSystem = prefix === "/usr" ? systemFolders(version).filter(statAt) : [];
  const all = [...own, ...ofUser, ...foldersBelow(prefix, version), ...ofSystem];
  return [...new Set(all.map(realLocation))];
}

/** pip installs here with `--user`, and by itself where it may not write to the interpreter's own. */
function userFolders(prefix: DiskPath, version: string, env: NodeJS.ProcessEnv): DiskPath[] {
  const { PYTHONUSERBASE: chosen, APPDATA = "" } = env;
  // Both the interpreter's folder and the user's are called Python312.
  if (isWindows)
    return [join(chosen || join(APPDATA, "Python"), basename(prefix), "site-packages")];
  const home = homeFolder(env);
  const ofMacOs = join(home, "Library/Python", version.replace("python", ""));
  return [
    join(chosen || join(home, ".local"), "lib", version, "site-packages"),
    join(chosen || ofMacOs, "lib/python/site-packages"),
  ];
}

/** Debian and Fedora keep their own packages apart from those of pip, and Fedora compiled ones too. */
function systemFolders(version: string): DiskPath[] {
  return [
    `/usr/local/lib/${version}/dist-packages`,
    "/usr/lib/python3/dist-packages",
    ...["lib64", "local/lib", "local/lib64"].map((lib) => `/usr/${lib}/${version}/site-packages`),
  ];
}

function foldersBelow(prefix: DiskPath, version: string): DiskPath[] {
  const names = version ? [version] : namesAt(join(prefix, "lib"));
  const folders = names.map((name) => join(prefix, "lib", name, "site-packages"));
  // conda links lib/python3.1 to lib/python3.12.
  const present = [...folders, join(prefix, "Lib/site-packages")].filter(statAt);
  return [...new Set(present.map(realLocation))];
}

export function distributionsIn(sitePackages: DiskPath): Distribution[] {
  return namesAt(sitePackages).flatMap((entry) => {
    const [, name, version] =
      /^([^-]+)(?:-([^-]+?))?(?:-py.*)?\.(?:dist|egg)-info$/.exec(entry) ?? [];
    if (!name) return [];
    const metadata = join(sitePackages, entry);
    const origin = join(metadata, "direct_url.json");
    const { url, dir_info } = statAt(origin) ? jsonAt(origin) : ({} as Record<string, unknown>);
    return {
      name: normalName(name),
      version: version ?? "unknown",
      metadata,
      url: textOf(url),
      isEditable: fieldsOf(dir_info).editable === true,
    };
  });
}

/** The files that a distribution installed into site-packages, with their hashes. */
export function recordOf({ metadata }: Distribution): { path: string; hash: string }[] {
  const rows = (textAt(join(metadata, "RECORD")) ?? "").matchAll(/^"?(.+?)"?,sha256=([\w-]+),/gm);
  // Launchers and the installer's own notes hold absolute paths.
  return [...rows]
    .map(([, path = "", hash = ""]) => ({ path, hash }))
    .filter(({ path }) => !path.startsWith("..") && !path.includes(".dist-info/"));
}

export function readSitePackages(location: DiskPath): InstallContents {
  const distributions = distributionsIn(location);
  const packages = distributions.map((distribution) => {
    const { name, version, url, isEditable } = distribution;
    // With setuptools-scm, each reinstall gives the same sources another version.
    if (isEditable) return { name, version: "editable" };
    if (!url) return { name, version };
    // A folder or a git branch can be installed again with other code and the same version.
    const hashes = recordOf(distribution).map(({ path, hash }) => `${path} ${hash}`);
    return { name, version, detail: sha256(hashes.sort().join("\n")) };
  });
  // Each install or removal adds or deletes a folder here, so no file needs watching.
  return { packages, watched: [location], written: distributions.map((it) => it.metadata) };
}
