import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { findExecutable, isWindows } from "../../platform/index.ts";
import { markedBy } from "../discovery/generated-paths.ts";
import type { Folder } from "../discovery/project-files.ts";
import { type Discovery, discovered, type GeneratedPath, TIMEOUT } from "../discovery/types.ts";
import { factsAbout } from "../programs.ts";

const SETTINGS = [
  "pytest.ini",
  "pyproject.toml",
  "setup.cfg",
  "tox.ini",
  "conftest.py",
  "setup.py",
];
const TEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;
const ENVIRONMENTS = [".venv", "venv"];
const LOCKED_BY = { "uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm" };

const INSTALLED: GeneratedPath[] = [
  { pattern: "**/*.egg-info/" },
  ...ENVIRONMENTS.map((name) => ({ pattern: `${name}/`, isGenerated: markedBy(/pyvenv\.cfg$/) })),
];

export function discoverPython(folder: Folder, env: NodeJS.ProcessEnv): Discovery {
  const files = [
    ...SETTINGS.filter((name) => folder.has(name)),
    ...folder.matching(/^requirements.*\.txt$/),
  ];
  const settings = files.map((name) => folder.text(name)).join("\n");
  const tests = folder.matching(TEST_FILE);
  const usesPytest = /pytest/.test(settings) || folder.has("pytest.ini");
  // With no sign of a Python project, a test file further down belongs to something else.
  const ownTest = tests.find((file) => /^(tests?\/)?[^/]+$/.test(file));
  const source = files[0] ?? ownTest;
  const isUntested = tests.length === 0 && folder.matching(/\.py$/).length > 0;
  if (source === undefined || (isUntested && !usesPytest)) return discovered();
  if (tests.length === 0 && !usesPytest && source !== "pyproject.toml") return discovered();

  const argv = pytestCommand(folder, env);
  // Options in the settings write reports and coverage data, too.
  const options = /^addopts\s*=\s*(\[[^\]]*\]|.*(\n[ \t]+.*)*)/m.exec(settings)?.[0] ?? "";
  const { definition } = factsAbout("pytest", folder, true);
  const { generated } = factsAbout(`pytest ${options}`, folder, false);
  if (/hypothesis/.test(settings)) generated.push({ pattern: ".hypothesis/" });
  const isUsed = ({ pattern }: GeneratedPath): boolean =>
    pattern.includes("*") ||
    (pattern === ".venv/" && argv[0] === "uv") ||
    existsSync(folder.location(pattern));
  return discovered([
    {
      name: "test",
      tool: "python",
      folder,
      source,
      definition: { argv, ...definition, timeout: TIMEOUT.script },
      needs: [],
      generated: [...generated, ...INSTALLED.filter(isUsed)],
    },
  ]);
}

/** `python -m pytest` where it can, since that also finds a package that is not installed. */
function pytestCommand(folder: Folder, env: NodeJS.ProcessEnv): string[] {
  const manager = Object.entries(LOCKED_BY).find(([lockfile]) => folder.has(lockfile))?.[1];
  if (manager) return [manager, "run", "python", "-m", "pytest"];

  const cwd = folder.location(".");
  for (const name of ENVIRONMENTS) {
    const bin = `${name}/${isWindows ? "Scripts" : "bin"}`;
    if (findExecutable(`${bin}/pytest`, cwd, env)) return [`${bin}/python`, "-m", "pytest"];
  }
  const python = isWindows ? "python" : "python3";
  const pytest = findExecutable("pytest", cwd, env);
  // Installed elsewhere, as by pipx, it may be unknown to the first Python on PATH.
  const standsAlone = pytest && dirname(pytest) !== dirname(findExecutable(python, cwd, env) ?? "");
  return standsAlone ? ["pytest"] : [python, "-m", "pytest"];
}
