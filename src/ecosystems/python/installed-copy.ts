import { hash } from "node:crypto";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { readIfPresent } from "../../support/files.ts";
import { statAt, textAt } from "../../support/optional-files.ts";
import { type DiskPath, pathInside, realLocation } from "../../support/paths.ts";
import type { InstallQuestion, StaleInstall } from "../environment-types.ts";
import { type Distribution, distributionsIn, normalName, recordOf } from "./packages.ts";

/** They read the sources and import nothing, or install a copy of their own. */
const IMPORTS_NOTHING =
  /\b(ruff|flake8|black|isort|mypy|pyright|pylint|pre[-_]commit|tox|nox|build)\b/;
const MAY_IMPORT = /\b(pytest|py\.test|unittest|coverage|doctest)\b|\.py\b/;
/** A build writes these into the package, so the sources may lack them or hold older ones. */
const GENERATED = /(^|\/)(_?_?version_?_?|[^/]*_pb2(_grpc)?)\.py$/;

const SETTINGS = ["pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"];

/** After `pip install .`, tests import the copy in site-packages, whatever the sources say now. */
export function staleCopy(question: InstallQuestion): StaleInstall | undefined {
  const { check, commands, isNamed, programs } = question;
  if (!isNamed || (IMPORTS_NOTHING.test(commands) && !MAY_IMPORT.test(commands))) return undefined;
  const projects = new Map(check.folders.map((folder) => [projectNameIn(folder), folder]));
  const seen = new Set<string>();
  for (const distribution of question.installs.flatMap(distributionsIn)) {
    // A virtual environment's own copy hides that of the system.
    const isHidden = seen.has(distribution.name);
    seen.add(distribution.name);
    const origin = originOf(distribution);
    const isFromHere = origin !== undefined && pathInside(check.root, origin) !== undefined;
    if (isHidden || (distribution.isEditable && isFromHere)) continue;
    // Otherwise it came from a wheel, an index or another checkout.
    const folder = isFromHere ? origin : projects.get(distribution.name);
    const differing =
      folder &&
      (distribution.isEditable
        ? origin && firstDifferenceFrom(origin, folder, question)
        : firstDifference(distribution, folder, question));
    if (!folder || !differing) continue;

    const { name, version, metadata } = distribution;
    const python = programs.find(
      ({ name, location }) =>
        name === "python" && pathInside(dirname(dirname(location)), metadata) !== undefined,
    );
    const interpreter = spelledFrom(check.root, python?.location ?? "python3");
    const target = `./${pathInside(check.root, folder)}`.replace(/\/$/, "");
    // An environment that uv made has no pip.
    const argv = textAt(join(metadata, "INSTALLER"))?.startsWith("uv")
      ? ["uv", "pip", "install", "--python", interpreter, "-e", target]
      : [interpreter, "-m", "pip", "install", "-e", target];
    const packages = [{ name, installed: version, wanted: differing }];
    return { kind: "sources", source: folder, packages, argv, folder: check.root };
  }
  return undefined;
}

/** The folder that the distribution was installed from. */
function originOf({ url = "" }: Distribution): DiskPath | undefined {
  try {
    const origin = fileURLToPath(url);
    return statAt(origin)?.isDirectory() ? realLocation(origin) : undefined;
  } catch {
    // It came from an index or a repository.
    return undefined;
  }
}

function projectNameIn(folder: DiskPath): string | undefined {
  const text = ["pyproject.toml", "setup.cfg", "setup.py"]
    .map((it) => textAt(join(folder, it)))
    .join("\n");
  const inTable =
    /^\[(?:project|tool\.poetry|metadata)\](?:(?!^\[)[\s\S])*?^name *= *["']?([\w.-]+)/m;
  const name = (inTable.exec(text) ??
    /\bsetup\((?:(?!setup\()[^)])*?\bname *= *["']([\w.-]+)/.exec(text))?.[1];
  return name && normalName(name);
}

/** The root-relative path of an input that the check would import from the copy, and that differs. */
function firstDifference(
  distribution: Distribution,
  folder: DiskPath,
  question: InstallQuestion,
): string | undefined {
  const modules = recordOf(distribution).filter(({ path }) => !/\.(pyc|so|pyd)$/.test(path));
  for (const { path, hash: installed } of modules) {
    const top = path.split("/")[0] ?? "";
    const base = ["src", "lib", "python", ""]
      .map((it) => join(folder, it))
      .find((it) => statAt(join(it, top)));
    if (!base || GENERATED.test(path) || isImportedFirst(base, folder, question)) continue;
    const source = join(base, path);
    const input = question.inputAt(source);
    const checked = input ?? source;
    const bytes = statAt(checked)?.isFile()
      ? readIfPresent(checked, { followLink: true })
      : undefined;
    const differs = bytes
      ? input && hash("sha256", bytes, "base64url") !== installed
      : path.endsWith(".py") && question.inputAt(join(base, top, "__init__.py"));
    if (differs) return pathInside(question.check.root, source);
  }
  return undefined;
}

/** The same for an editable install of another checkout, as where worktrees share one environment. */
function firstDifferenceFrom(
  checkout: DiskPath,
  folder: DiskPath,
  question: InstallQuestion,
): string | undefined {
  const base = statAt(join(folder, "src")) ? join(folder, "src") : folder;
  if (isImportedFirst(base, folder, question)) return undefined;
  for (const source of question.inputs()) {
    const top = source.endsWith(".py") ? pathInside(base, source)?.split("/")[0] : undefined;
    const isOfPackage =
      top && !/^tests?$/.test(top) && (base !== folder || statAt(join(base, top, "__init__.py")));
    if (!isOfPackage || GENERATED.test(source)) continue;
    const twin = join(checkout, pathInside(folder, source) ?? "");
    if (textAt(question.inputAt(source) ?? source) !== textAt(twin))
      return pathInside(question.check.root, source);
  }
  return undefined;
}

/** Whether Python would find the sources in `base` before it looks in site-packages. */
function isImportedFirst(base: DiskPath, folder: DiskPath, question: InstallQuestion): boolean {
  const { check, commands } = question;
  const inline = /\bPYTHONPATH=["']?([^\s"']*)/.exec(commands)?.[1];
  const onPath = (inline ?? check.env.PYTHONPATH)?.split(delimiter) ?? [];
  if (onPath.some((entry) => resolve(check.cwd, entry) === base)) return true;

  // `python -m` and `python -c` put the working folder first, and `python x.py` that of the script.
  const isIsolated = /\bpython[\d.]* +-[IP]\b/.test(commands);
  const script = /\bpython[\d.]*(?: +-[A-Zbdqsuv]+)* +([^-\s]\S*\.py)\b/.exec(commands)?.[1];
  const isModule = /\bpython[\d.]*(?: +-[A-Zbdqsuv]+| +-[WX] *\S+){0,20} +-[mc]\b/.test(commands);
  const first = script ? dirname(resolve(check.cwd, script)) : isModule && check.cwd;
  if (first === base && !isIsolated) return true;
  if (!/\bpy\.?test\b/.test(commands)) return false;

  const settings = SETTINGS.map((name) => textAt(join(folder, name)) ?? "").join("\n");
  const listed = /^pythonpath *=\s*(\[[^\]]*\]|.*)/m.exec(settings)?.[1] ?? "";
  if (listed.match(/[\w./-]+/g)?.some((entry) => resolve(folder, entry) === base)) return true;
  // pytest adds the folder of a conftest.py, and the one above a package of tests.
  const marks = ["conftest.py", "tests/__init__.py", "test/__init__.py"];
  const usesImportlib = /import-mode[= ]importlib/.test(settings + commands);
  return !usesImportlib && marks.some((mark) => statAt(join(base, mark)));
}

function spelledFrom(root: DiskPath, location: DiskPath): string {
  return (isAbsolute(location) && pathInside(root, location)) || location;
}
