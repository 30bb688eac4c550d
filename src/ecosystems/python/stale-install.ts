import { dirname, join } from "node:path";
import { statAt } from "../../support/optional-files.ts";
import { type DiskPath, realLocation } from "../../support/paths.ts";
import type { InstallQuestion, StaleInstall } from "../environment-types.ts";
import { staleCopy } from "./installed-copy.ts";
import { type PythonLock, readPoetryLock, readUvLock } from "./lockfiles.ts";
import { distributionsIn, sitePackagesOf } from "./packages.ts";
import { managedVenv, pythonIn } from "./venvs.ts";

const KINDS = [
  { name: "uv.lock", manager: "uv", read: readUvLock },
  { name: "poetry.lock", manager: "poetry", read: readPoetryLock },
];

export async function staleInstall(question: InstallQuestion): Promise<StaleInstall | undefined> {
  return (await againstLockfile(question)) ?? staleCopy(question);
}

/** Only the environment that the lockfile's own manager would install into is held to it. */
async function againstLockfile(question: InstallQuestion): Promise<StaleInstall | undefined> {
  const { check, commands, programs, readLockfile } = question;
  const kinds = /\bpoetry\b/.test(commands) ? KINDS.toReversed() : KINDS;
  for (const folder of check.folders) {
    for (const { name, manager, read } of kinds) {
      const source = join(folder, name);
      const text = await readLockfile(source);
      if (text === undefined) continue;
      const venv = managedVenv(check, manager)?.folder;
      const isUsed = programs.some(
        ({ location }) => venvOf(location) === (venv && realLocation(venv)),
      );
      if (!venv || !isUsed) return undefined;
      const lock = read(text);
      const packages = mismatches(lock, sitePackagesOf(pythonIn(venv), check.env));
      const argv = lock.installCommand(packages.map((it) => it.name));
      // uv installs into .venv unless it is told to use the environment that is active.
      const isActive =
        manager === "uv" && !check.env.UV_PROJECT_ENVIRONMENT && !statAt(join(folder, ".venv"));
      if (isActive) argv.push("--active");
      return packages.length > 0 ? { kind: "lockfile", source, packages, argv, folder } : undefined;
    }
  }
  return undefined;
}

function venvOf(program: DiskPath): DiskPath {
  return dirname(dirname(program));
}

/** The system's packages, where the environment sees them, count as present at any version. */
function mismatches(lock: PythonLock, [own, ...system]: DiskPath[]): StaleInstall["packages"] {
  const installed = own ? distributionsIn(own) : [];
  const ownNames = new Set(installed.map(({ name }) => name));
  const present = new Set([...ownNames, ...system.flatMap(distributionsIn).map((it) => it.name)]);

  const packages: StaleInstall["packages"] = [];
  const groups = lock.groups.filter(({ signs }) => signs.some((name) => ownNames.has(name)));
  const wanted = new Set([...lock.always, ...groups.flatMap(({ names }) => names)]);
  for (const { name, version, isEditable } of installed) {
    const locked = lock.versions.get(name);
    if (locked && !isEditable && !locked.some((other) => isSameVersion(other, version))) {
      packages.push({ name, installed: version, wanted: locked.join(" or ") });
    } else {
      for (const next of lock.requires.get(name) ?? []) wanted.add(next);
    }
  }
  for (const name of wanted) {
    const locked = lock.versions.get(name)?.join(" or ");
    if (locked && !present.has(name)) packages.push({ name, installed: undefined, wanted: locked });
  }
  return packages;
}

/** 2.0 is 2.0.0, and a wheel's name may spell 2024.01 or a local part such as +cpu differently. */
function isSameVersion(a: string, b: string): boolean {
  const plain = (version: string): string =>
    version
      .toLowerCase()
      .replace(/\+.*/, "")
      .replace(/\b0+(?=\d)/g, "")
      .replace(/(?<!\.0)(\.0)+$/, "");
  return plain(a) === plain(b);
}
