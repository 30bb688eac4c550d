import { posix } from "node:path";
import { withoutRepeats } from "../../support/text.ts";
import type { Folder } from "../discovery/project-files.ts";
import type { Context, Ecosystem, Found, Proposal } from "../discovery/types.ts";
import { extensionBuild, linkExtensions } from "./extensions.ts";
import { withoutLauncher } from "./interpreter.ts";
import { noxRecipe, noxSessions } from "./nox.ts";
import { PYTHON_PROGRAMS, settingsIn } from "./programs.ts";
import { toxEnvironments, toxRecipe } from "./tox.ts";

const MANIFEST =
  /^(pyproject\.toml|setup\.(py|cfg)|pytest\.ini|tox\.(ini|toml)|noxfile\.py|manage\.py|requirements.*\.txt)$/;
const TEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test|tests?)\.py$/;

/** Each tool, the files and sections that configure it, and the command that only checks. */
const CONFIGURED: [settings: RegExp, command: (folder: Folder) => string[]][] = [
  [/^\.?ruff\.toml$|^\[tool\.ruff(\]|\.(?!format))/m, () => ["ruff", "check", "."]],
  [/^\[(tool\.ruff\.)?format\]/m, () => ["ruff", "format", "--check", "."]],
  [/^\[tool\.black\]/m, () => ["black", "--check", "."]],
  [/^\.isort\.cfg$|^\[(tool[.:])?isort\]/m, () => ["isort", "--check", "."]],
  [/^\.flake8$|^\[flake8\]/m, () => ["flake8"]],
  [/^\.?mypy\.ini$|^\[(tool\.)?mypy\]/m, mypyCommand],
  [/^pyrightconfig\.json$|^\[tool\.pyright\]/m, () => ["pyright"]],
];

export const PYTHON: Ecosystem = {
  manifest: MANIFEST,
  programs: PYTHON_PROGRAMS,
  unwrap: withoutLauncher,
  recipeOf: (words, folder) => toxRecipe(words, folder) ?? noxRecipe(words, folder),
  propose,
  link: linkExtensions,
};

function propose(folder: Folder, context: Context): Found {
  const manifests = folder.matching(MANIFEST);
  const tests = ownTests(folder);
  // With no sign of a Python project, a test file further down belongs to something else.
  const [file] = [
    ...manifests.filter((name) => !name.includes("/")),
    ...tests.filter((name) => /^(tests?\/)?[^/]+$/.test(name)),
    ...folder.matching(/^conftest\.py$/),
  ];
  if (file === undefined) return {};

  const names = folder.files.filter((name) => !name.includes("/"));
  const ruffSettings = folder.text("ruff.toml") + folder.text(".ruff.toml");
  const settings = [...names, settingsIn(folder), ruffSettings].join("\n");
  const commands = [
    ...CONFIGURED.filter(([pattern]) => pattern.test(settings)).map(([, command]) =>
      command(folder),
    ),
    testCommand(folder, tests),
  ];
  const defaults = commands
    .filter((words) => words !== undefined)
    .map(
      (words): Proposal => ({
        command: { words, folder: folder.path },
        origin: "default",
        source: folder.fromRoot(folder.has("pyproject.toml") ? "pyproject.toml" : file),
      }),
    );
  const { proposals: builds = [], skipped = [] } = extensionBuild(folder, context);
  const proposals = [...builds, ...toxEnvironments(folder), ...noxSessions(folder), ...defaults];
  return { proposals, skipped };
}

/** Not those of a project further down, which gets its own task. */
function ownTests(folder: Folder): string[] {
  const nested = folder
    .matching(/\/(pyproject\.toml|setup\.py|manage\.py)$/)
    .map((file) => `${posix.dirname(file)}/`);
  const homes = nested.filter((home) => !/^tests?\//.test(home));
  return folder.matching(TEST_FILE).filter((file) => !homes.some((home) => file.startsWith(home)));
}

function testCommand(folder: Folder, tests: string[]): string[] | undefined {
  const others = folder
    .matching(/^(setup\.py|requirements.*\.txt)$/)
    .map((file) => folder.text(file));
  const usesPytest =
    folder.matching(/^(pytest\.ini|(tests?\/)?conftest\.py)$/).length > 0 ||
    [settingsIn(folder), ...others].some((text) => text.includes("pytest"));
  if (tests.length === 0) {
    // Its settings may find tests by other names. Below the root, they may be no project's at all.
    const namesTests = /testpaths|python_files|--doctest/.test(settingsIn(folder));
    const isWhole = folder.path === "." && folder.matching(TEST_FILE).length === 0;
    const hasCode = folder.matching(/\.py$/).length > 0;
    return usesPytest && (isWhole || (namesTests && hasCode)) ? ["pytest"] : undefined;
  }
  if (usesPytest) return ["pytest"];
  if (folder.has("manage.py")) return ["python", "manage.py", "test"];

  const texts = tests.map((file) => folder.text(file));
  const needsPytest = texts.some((text) => /^(async )?def test|^(import|from) pytest/m.test(text));
  if (needsPytest || !texts.some((text) => /\bunittest\b/.test(text))) return ["pytest"];
  // Discovery only enters a folder that is a package.
  const [home = "."] = withoutRepeats(
    tests.map((file) => (file.includes("/") ? file.replace(/\/.*/, "") : ".")),
  );
  return home === "." || folder.has(`${home}/__init__.py`)
    ? ["unittest"]
    : ["unittest", "discover", "-s", home];
}

export function mypyCommand(folder: Folder): string[] {
  const settings = settingsIn(folder) + folder.text("mypy.ini") + folder.text(".mypy.ini");
  const section = /^\[(?:tool\.)?mypy\]([\s\S]*?)(?=^\[|(?![\s\S]))/m.exec(settings)?.[1] ?? "";
  if (/^(files|packages|modules)\s*=/m.test(section)) return ["mypy"];
  const packages = folder
    .matching(/^(?!tests?\/)\w+\/__init__\.py$/)
    .map((file) => posix.dirname(file));
  if (folder.matching(/^src\/.*\.py$/).length > 0) return ["mypy", "src"];
  return ["mypy", ...(packages.length > 0 ? packages : ["."])];
}
