import { basename, dirname, join } from "node:path";
import { sha256 } from "../../support/digest.ts";
import { fieldsOf, jsonAt, statAt, textAt, textOf } from "../../support/optional-files.ts";
import { type DiskPath, foldersUpFrom } from "../../support/paths.ts";
import type { Check, InstallContents, InstalledPackage } from "../environment-types.ts";
import { hasPackages, listPackages, walkPackages } from "./node-modules.ts";
import { parseOutline, sectionOf, splitAtName, textIn } from "./outline.ts";

export const LOCKFILES = [
  "npm-shrinkwrap.json",
  "package-lock.json",
  "pnpm-lock.yaml",
  "yarn.lock",
  "bun.lock",
  "bun.lockb",
];

/** What each installer leaves in node_modules. bun leaves nothing. */
const INSTALLER_FILES = {
  npm: ".package-lock.json",
  pnpm: ".pnpm/lock.yaml",
  yarn: ".yarn-integrity",
  berry: ".yarn-state.yml",
};

export type Installer = keyof typeof INSTALLER_FILES;

/** In a workspace, the install at the top speaks for the members' own node_modules too. */
export function installsFor({ folders, root }: Check): DiskPath[] {
  const isTop = (folder: DiskPath): boolean =>
    LOCKFILES.some((name) => statAt(join(folder, name))) ||
    installersOf(join(folder, "node_modules")).length > 0;
  const tops = folders.filter(isTop);
  const own = tops.flatMap(installsIn);
  if (own.length > 0) return own;
  // Node looks further up: the root may be a member of a workspace, or a worktree inside a checkout.
  const above = [...foldersUpFrom(dirname(root))].find(isTop);
  return [...folders, ...(above ? [above] : [])].flatMap(installsIn);
}

/** A node_modules that holds only a tool's cache is no install. */
function installsIn(folder: DiskPath): DiskPath[] {
  const modules = join(folder, "node_modules");
  // In an isolated install, only the members of a workspace may have links into the store.
  const hasStore = [".bun", ".store"].some((name) => statAt(join(modules, name)));
  const isInstall = hasStore || installersOf(modules).length > 0 || hasPackages(modules);
  const plugAndPlay = [".pnp.cjs", ".pnp.js"].map((name) => join(folder, name)).filter(statAt);
  return isInstall ? [...plugAndPlay, modules] : plugAndPlay;
}

/** After a change of package manager there are two, and file times cannot say which came last. */
export function installersOf(modules: DiskPath): Installer[] {
  const all = Object.keys(INSTALLER_FILES) as Installer[];
  return all.filter((installer) => statAt(join(modules, INSTALLER_FILES[installer])));
}

export function readInstall(location: DiskPath): InstallContents {
  if (basename(location) !== "node_modules") return readPlugAndPlay(location);
  const folder = dirname(location);
  const bunLocks = ["bun.lock", "bun.lockb"].map((name) => join(folder, name));
  const [installer, rival] = bunLocks.some(statAt) ? [] : installersOf(location);
  // They are watched even if absent, since another installer may be the next to run.
  const others = [...bunLocks, ...Object.values(INSTALLER_FILES).map((it) => join(location, it))];
  if (!installer || rival) {
    const walked = walkPackages([folder, ...bunWorkspaces(folder)]);
    return { ...walked, watched: [...walked.watched, ...others] };
  }

  const file = join(location, INSTALLER_FILES[installer]);
  if (installer === "yarn") {
    // Its file has URLs and no versions. It is rewritten by every install, so it alone is watched.
    const detail = sha256(JSON.stringify(jsonAt(file).lockfileEntries ?? {}));
    const packages = [...walkPackages([folder]).packages, { name: "", version: "", detail }];
    return { packages, written: [file], watched: [...listPackages(location).folders, ...others] };
  }
  const listed = { npm: npmPackages, pnpm: pnpmPackages, berry: berryPackages }[installer](file);
  const { names, links, folders } = listPackages(location);
  // The installer's file does not know of `rm -r node_modules/x`, nor of a link made by hand.
  const present = new Set(names);
  const packages = listed.filter(({ topName }) => topName === undefined || present.has(topName));
  const listing = {
    name: "",
    version: "",
    detail: sha256([...names, "links", ...links].join("\n")),
  };
  return { packages: [...packages, listing], written: [file], watched: [...folders, ...others] };
}

/** `topName` is its folder in node_modules, where the installer says that it lies there. */
type WrittenPackage = InstalledPackage & { topName?: string | undefined };

function npmPackages(file: DiskPath): WrittenPackage[] {
  return Object.entries(fieldsOf(jsonAt(file).packages)).flatMap(([path, entry]) => {
    const at = path.lastIndexOf("node_modules/");
    if (at < 0) return [];
    const { version, link, integrity, resolved } = fieldsOf(entry);
    const name = path.slice(at + "node_modules/".length);
    // A registry's URL is left out: it differs between mirrors, and npm can be told to omit it.
    const commit = textOf(resolved)?.match(/^git.*#(\w+)$/)?.[1];
    return {
      name,
      version: link ? "linked" : (textOf(version) ?? "unknown"),
      detail: `${path} ${commit ?? (link ? resolved : integrity)}`,
      topName: at === 0 ? name : undefined,
    };
  });
}

function pnpmPackages(file: DiskPath): WrittenPackage[] {
  const lock = parseOutline(textAt(file) ?? "");
  const packages = sectionOf(lock, "packages");
  const snapshots = lock.has("snapshots") ? sectionOf(lock, "snapshots") : packages;
  const top = sectionOf(sectionOf(lock, "importers"), ".");
  const direct = [...sectionOf(top, "dependencies"), ...sectionOf(top, "devDependencies")];
  const atTop = new Set(direct.map(([name, entry]) => `${name}@${textIn(entry, "version")}`));
  const installed = [...snapshots.keys()].map((key): WrittenPackage => {
    // Peers and patches follow the version, in brackets.
    const bare = key.replace(/\(.*/, "");
    const entry = packages.get(bare) ?? packages.get(key);
    const [name, version] = splitAtName(bare.replace(/^\//, ""));
    const integrity = textIn(entry, "resolution")?.match(/integrity: [^,}]+/)?.[0];
    return {
      name,
      version: textIn(entry, "version") ?? version,
      detail: `${key} ${integrity}`,
      topName: atTop.has(key) ? name : undefined,
    };
  });
  // Two members of a workspace can swap their versions of a package, and leave the set as it was.
  const importers = JSON.stringify(sectionOf(lock, "importers"), (_key, value: unknown) =>
    value instanceof Map ? [...value].filter(([key]) => key !== "specifier") : value,
  );
  return [...installed, { name: "", version: "", detail: sha256(importers) }];
}

function berryPackages(file: DiskPath): WrittenPackage[] {
  const text = textAt(file) ?? "";
  const locators = [...parseOutline(text).keys()].filter((key) => key !== "__metadata");
  const packages = locators.map((locator) => berryPackage(...splitAtName(locator)));
  return [...packages, { name: "", version: "", detail: sha256(text) }];
}

function readPlugAndPlay(file: DiskPath): InstallContents {
  // With pnpEnableInlining off, the data is in a file of its own.
  const data = join(dirname(file), ".pnp.data.json");
  const text = (textAt(file) ?? "").replaceAll("\\\n", "\n") + (textAt(data) ?? "");
  const packages: InstalledPackage[] = [];
  let name = "";
  // Each name opens a list, and each of its references an object. Locations differ between folders.
  for (const [, key = "", opens] of text.matchAll(/^ *\["([^"]+)", ([[{])$/gm)) {
    if (opens === "[") name = key;
    else packages.push(berryPackage(name, key));
  }
  return { packages, written: [file], watched: [file, data] };
}

function berryPackage(name: string, reference: string): InstalledPackage {
  const version = /(?:^|#)npm:([^#:]+)/.exec(reference) ?? /[:&]version=([^&]+)/.exec(reference);
  const other = /(^|#)(workspace|link|portal):/.test(reference) ? "linked" : "unknown";
  return { name, version: version?.[1] ?? other, detail: reference };
}

/** bun links a member of a workspace into node_modules only if another depends on it. */
function bunWorkspaces(folder: DiskPath): DiskPath[] {
  const lock = textAt(join(folder, "bun.lock")) ?? "";
  return [...lock.matchAll(/^ {4}"([^"]+)": \{\r?$/gm)].map(([, path = ""]) => join(folder, path));
}
