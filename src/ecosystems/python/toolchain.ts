import { basename, join } from "node:path";
import { isWindows } from "../../platform/system.ts";
import { statAt, textAt } from "../../support/optional-files.ts";
import type { DiskPath } from "../../support/paths.ts";
import type { Check, EcosystemEnvironment, Wanted } from "../environment-types.ts";
import { readSitePackages, sitePackagesOf } from "./packages.ts";
import { managedVenv, pythonIn } from "./venvs.ts";

/** They have a Python of their own, or none, and start the project's. */
const MANAGERS = /^(uv|uvx|poetry|pdm|pipenv|hatch)$/;

export const pythonEnvironment: EcosystemEnvironment = {
  name: "Python",
  programs:
    /^(python|pypy|pytest|py\.test|pip3?|mypy|pyright|tox|nox|uvx?|poetry|pdm|pipenv|hatch)$/,
  projectFiles: ["pyproject.toml", "setup.py", "requirements.txt"],
  variables: ["PYTHONHOME", "PYTHONPATH"],
  lockfiles: ["uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock"],
  standalone: MANAGERS,
  selfContained: /(^|[\\/])\.?venv[\\/](bin|Scripts)[\\/]/,
  // `uv run` brings the environment up to date before it starts its command.
  installCommand:
    /\b(pip3?|poetry|pdm|pipenv) +(install|sync)\b|\buv +(sync|venv|run\b(?!.*--no-sync))|-m +venv\b/,
  bypassesLockfile: /\b(pip3?|pdm|pipenv) +(install|sync)\b|--(isolated|no-project)\b/,
  toolchain,
  hasInstalled: (location) => statAt(join(location, "../../pyvenv.cfg")) !== undefined,

  versionOf(location) {
    if (!/^python[\d.]*t?(\.exe)?$/.test(basename(location))) return undefined;
    // Built with a shared library, the program is the same few bytes in every patch release.
    const version = patchLevelOf(location) ?? /\d+\.\d+/.exec(basename(location))?.[0];
    return { version, release: version };
  },

  installFolders: [".venv", "venv"],
  installs: ({ env }, programs) => [
    ...new Set(
      programs
        .filter(({ name }) => name === "python" || name === "pypy")
        .flatMap(({ location }) => sitePackagesOf(location, env)),
    ),
  ],
  readInstall: readSitePackages,
  staleInstall: async (question) => (await import("./stale-install.ts")).staleInstall(question),
};

function toolchain(check: Check, named: readonly string[]): Wanted[] {
  const manager = named.find((name) => MANAGERS.test(name));
  // Reached through `#!` or by its name, the interpreter is among the programs already.
  if (!manager && named.includes("python")) return [];
  const venv = managedVenv(check, manager);
  if (venv)
    return [{ command: pythonIn(venv.folder), ...(venv.chosenBy && { chosenBy: venv.chosenBy }) }];
  return manager ? [] : [{ command: isWindows ? "python" : "python3" }];
}

function patchLevelOf(python: DiskPath): string | undefined {
  const settings = textAt(join(python, "../../pyvenv.cfg")) ?? "";
  const ofVenv = /^version(?:_info)? *= *(\d+\.\d+(\.\d+)?)/m.exec(settings)?.[1];
  if (ofVenv) return ofVenv;
  const header = textAt(join(python, "../../include", basename(python), "patchlevel.h")) ?? "";
  return /^#define PY_VERSION\s+"(.*)"/m.exec(header)?.[1];
}
