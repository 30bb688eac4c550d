import { existsSync } from "node:fs";
import { dirname, posix } from "node:path";
import { findExecutable, isWindows } from "../../platform/index.ts";
import { namesAt } from "../../support/optional-files.ts";
import { type Folder, oncePerFolder } from "../discovery/project-files.ts";
import type { Call } from "../discovery/types.ts";

export const ENVIRONMENTS = [".venv", "venv"];
const LOCKED_BY = { "uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm" };
const PYTHON = /^(\S*\/)?(python[\d.]*|pypy3?|py)$/;
const RUNNERS = /^((uv|poetry|pdm|pipenv|hatch|pipx|rye|pixi|uv tool) run|uvx|coverage run)( |$)/;
const VALUE_FLAGS =
  /^(--(with|with-editable|with-requirements|group|only-group|extra|python|package|project|from|source|rcfile|omit|include|resolution)|-[WX])$/;

/** The folder with the programs of the project's virtual environment, from `folder`. */
const binOf = oncePerFolder((folder): string | undefined => {
  const places = folder
    .upToRoot()
    .flatMap((above) =>
      ENVIRONMENTS.map((name) => posix.join(posix.relative(folder.path, above.path), name)),
    );
  const bins = places.map((place) => `${place}/${isWindows ? "Scripts" : "bin"}`);
  return bins.find((bin) => folder.hasProgram(`${bin}/python`));
});

function managerOf(folder: Folder): string | undefined {
  const isLocked = (lockfile: string): boolean =>
    folder.upToRoot().some((above) => existsSync(above.location(lockfile)));
  return Object.entries(LOCKED_BY).find(([lockfile]) => isLocked(lockfile))?.[1];
}

/** `uv run pytest` and `python -m pytest` give `pytest`, and `python3 x.py` gives `python x.py`. */
export function withoutLauncher(words: string[]): string[] | undefined {
  const [program = ""] = words;
  if (program === "py.test") return ["pytest", ...words.slice(1)];
  if (program === "django-admin") return ["django", ...words.slice(1)];
  const runner = RUNNERS.exec(words.join(" "))?.[1];
  if (!runner && !PYTHON.test(program)) return undefined;
  const [, attached] = /^-m(.+)/.exec(words[1] ?? "") ?? [];
  if (attached) return [attached, ...words.slice(2)];
  let at = runner?.split(" ").length ?? 1;
  while (words[at]?.startsWith("-") && !/^-[mc]$/.test(words[at] ?? "")) {
    at +=
      VALUE_FLAGS.test(words[at] ?? "") || (words[at] === "-p" && runner !== "coverage run")
        ? 2
        : 1;
  }
  const rest = words.slice(at);
  if (rest[0] === "-m") return rest.slice(1);
  if (runner) return rest[0]?.endsWith(".py") ? ["python", ...rest] : rest;
  return program === "python" ? undefined : ["python", ...rest];
}

/** A Python program's command, in the project's own environment. */
export function inProjectEnvironment({ words, folder }: Pick<Call, "words" | "folder">): string[] {
  const [name = "", ...args] = words;
  const [bin, manager] = [binOf(folder), managerOf(folder)];
  // `python -m pytest` also finds a package that is not installed.
  const asModule = /^(pytest|unittest|django)$/.test(name);
  const isScript = name.endsWith(".py");
  const command = asModule
    ? ["python", "-m", ...words]
    : [...(isScript ? ["python"] : []), ...words];
  const [program = "", ...rest] = command;
  if (bin) return folder.hasProgram(`${bin}/${program}`) ? [`${bin}/${program}`, ...rest] : command;
  if (manager) return [manager, "run", ...command];
  if (program !== "python") return command;

  const python = isWindows ? "python" : "python3";
  const find = (each: string): string | undefined =>
    findExecutable(each, folder.location("."), folder.tree.env);
  // Installed elsewhere, as by pipx, pytest may be unknown to the first Python on PATH.
  const pytest = name === "pytest" ? find(name) : undefined;
  const standsAlone = pytest && dirname(pytest) !== dirname(find(python) ?? "");
  return standsAlone ? [name, ...args] : [python, ...rest];
}

export function pythonOf(folder: Folder): string[] {
  return inProjectEnvironment({ words: ["python"], folder });
}

/** Since Python 3.12, a new virtual environment lacks it. */
export function hasSetuptools(folder: Folder): boolean {
  const bin = binOf(folder);
  if (!bin) return managerOf(folder) === undefined;
  const venv = posix.dirname(bin);
  const libraries = namesAt(folder.location(`${venv}/lib`)).map((name) => `lib/${name}`);
  return (
    /^include-system-site-packages = true/m.test(folder.text(`${venv}/pyvenv.cfg`)) ||
    ["Lib", ...libraries].some((library) =>
      existsSync(folder.location(`${venv}/${library}/site-packages/setuptools`)),
    )
  );
}

export function isInstalled({ words: [name = ""], folder }: Call): boolean {
  if (/^(python|unittest|django)$|\.py$/.test(name)) return true;
  const bin = binOf(folder);
  if (bin && folder.hasProgram(`${bin}/${name}`)) return true;
  // These import the project's dependencies, so one from outside its environment will not do.
  if (bin && /^(pytest|mypy|pylint)$/.test(name)) return false;
  const isLocked = Object.keys(LOCKED_BY).some((lockfile) =>
    folder.text(lockfile).includes(`name = "${name}"`),
  );
  return (!bin && isLocked) || folder.hasProgram(name);
}

/** A recipe that says `pytest` relies on someone having activated the environment. */
export function whyOutsideEnvironment(
  { command, folder }: Call,
  isInRecipe: boolean,
): string | undefined {
  const [program = ""] = command.words.filter((word) => !/^\w+=/.test(word));
  const bin = binOf(folder);
  const isBare = /^[\w.-]+$/.test(program) && !/^(uvx?|poetry|pdm|pipenv|hatch)$/.test(program);
  if (!isInRecipe || !isBare || !bin || !folder.hasProgram(`${bin}/${program}`)) return undefined;
  return `its ${program} would not be the one in ${posix.dirname(bin)}`;
}
