import { hash } from "node:crypto";
import { dirname, join, resolve } from "node:path";
import { homeFolder } from "../../platform/home.ts";
import { isWindows } from "../../platform/index.ts";
import { filesUpFrom, namesAt, statAt, textAt } from "../../support/optional-files.ts";
import { type DiskPath, realLocation } from "../../support/paths.ts";
import type { Check } from "../environment-types.ts";

interface Venv {
  folder: DiskPath;
  chosenBy?: string;
}

export function pythonIn(venv: DiskPath): DiskPath {
  return join(venv, isWindows ? "Scripts/python.exe" : "bin/python");
}

/** The virtual environment that `manager` would use, or without one the likeliest. */
export function managedVenv(check: Check, manager: string | undefined): Venv | undefined {
  const { env, folders } = check;
  const named = (variable: string): Venv[] => {
    const value = env[variable];
    const chosenBy = `$${variable}`;
    return value ? folders.map((folder) => ({ folder: resolve(folder, value), chosenBy })) : [];
  };
  const inProject = (name: string): Venv[] => folders.map((it) => ({ folder: join(it, name) }));
  const candidates = manager?.startsWith("uv")
    ? [...named("UV_PROJECT_ENVIRONMENT"), ...inProject(".venv"), ...named("VIRTUAL_ENV")]
    : [
        ...named("VIRTUAL_ENV"),
        ...inProject(".venv"),
        ...(manager === "poetry" ? poetryVenvs(check) : inProject("venv")),
      ];
  return candidates.find(({ folder }) => statAt(join(folder, "pyvenv.cfg")));
}

/** Poetry names them `<project>-<hash of its folder>-py3.12`, and notes the active one in envs.toml. */
function poetryVenvs({ cwd, env }: Check): Venv[] {
  const [pyproject] = filesUpFrom(cwd, ["pyproject.toml"]);
  if (!pyproject) return [];
  const project = realLocation(dirname(pyproject));
  const id = hash("sha256", isWindows ? project.toLowerCase() : project, "base64url").slice(0, 8);
  const home = env.POETRY_VIRTUALENVS_PATH || join(poetryCache(env), "virtualenvs");
  const active = textAt(join(home, "envs.toml"))?.split(`-${id}]`)[1] ?? "";
  const minor = /minor = "(.*)"/.exec(active)?.[1] ?? "";
  const names = namesAt(home).filter((name) => name.includes(`-${id}-py${minor}`));
  return names.sort().map((name) => ({ folder: join(home, name) }));
}

function poetryCache(env: NodeJS.ProcessEnv): DiskPath {
  if (env.POETRY_CACHE_DIR) return env.POETRY_CACHE_DIR;
  const home = homeFolder(env);
  if (isWindows) return join(env.LOCALAPPDATA || join(home, "AppData/Local"), "pypoetry/Cache");
  if (process.platform === "darwin") return join(home, "Library/Caches/pypoetry");
  return join(env.XDG_CACHE_HOME || join(home, ".cache"), "pypoetry");
}
