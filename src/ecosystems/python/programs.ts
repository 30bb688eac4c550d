import { existsSync } from "node:fs";
import { withoutRepeats } from "../../support/text.ts";
import { countedUnless } from "../discovery/floors.ts";
import { markedBy, named } from "../discovery/generated-paths.ts";
import { type Folder, oncePerFolder } from "../discovery/project-files.ts";
import type { Call, Facts, GeneratedPath, Program } from "../discovery/types.ts";
import { BUILDS_IN_PLACE } from "./extensions.ts";
import {
  ENVIRONMENTS,
  inProjectEnvironment,
  isInstalled,
  whyOutsideEnvironment,
} from "./interpreter.ts";

export const SETTINGS = /^(\.?pytest\.(ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini)$/;
const COVERAGE_FILES = named(".coverage", "coverage.xml", "htmlcov/");

const pytestFactsOf = oncePerFolder(readPytestFacts);

const CHECKS: Program[] = [
  {
    command: /^pytest( |$)/,
    role: "test",
    ignoredFlags:
      / (-q|-r\w+|-x|--(tb|durations|junit-?xml|basetemp|cov-report|cov-config)[= ]\S+|-n ?\w+|--cov [^-]\S*)(?= |$)/g,
    floor: countedUnless(/-qq|[\s"']-q\b[\s\S]*[\s"']-q\b|no:terminal|--collect-only/, SETTINGS),
    facts: ({ folder }) => pytestFactsOf(folder),
  },
  { command: /^unittest( |$)/, role: "test", ignoredFlags: / discover$/g, floor: countedUnless() },
  {
    command: /^(python \S*manage\.py|manage\.py|django) test\b/,
    role: "test",
    floor: countedUnless(),
  },
  { command: /^(python (\S*\/)?)?(run[_-]?tests?|tests?(_\w+)?)\.py\b/, role: "test" },
  {
    command: /^ruff format\b/,
    role: "format",
    name: "ruff:format",
    ignoredFlags: / (--check|--diff|\.)(?= |$)/g,
  },
  {
    command: /^ruff( |$)/,
    role: "lint",
    name: "ruff",
    ignoredFlags: / (--no-fix|--output-format[= ]\S+|\.)(?= |$)/g,
    obstacle: (call, isInRecipe) =>
      isInRecipe && fixesByItself(call)
        ? "it rewrites files (fix = true)"
        : whyOutsideEnvironment(call, isInRecipe),
    argv: (call) => [...inProjectEnvironment(call), ...(fixesByItself(call) ? ["--no-fix"] : [])],
  },
  ...checkers("format", ["black", "isort"]),
  {
    command: /^flake8( |$)/,
    role: "lint",
    name: "flake8",
    ignoredFlags: / (--(count|show-source|statistics)|\.)(?= |$)/g,
    argv: (call) => [...inProjectEnvironment(call), ...flake8Exclusions(call)],
  },
  ...checkers("lint", ["pylint", "pyflakes", "pycodestyle", "pydocstyle", "bandit"]),
  ...checkers("types", ["mypy", "pyright", "basedpyright", "ty", "pyrefly"]),
];

export const PYTHON_PROGRAMS: Program[] = [
  {
    command:
      /^coverage (erase|combine|xml|html|json|lcov)\b|^(pip3?|venv|virtualenv|conda|mamba|pipx)( |$)|^(uv|poetry|pdm|pipenv) (sync|install|pip|venv|python|config|env|tool install)\b/,
    role: "setup",
  },
  // It has a task of its own, which cannot keep an old module.
  { command: BUILDS_IN_PLACE, role: "setup" },
  ...CHECKS.map((program) => ({
    argv: inProjectEnvironment,
    isInstalled,
    obstacle: whyOutsideEnvironment,
    ...program,
  })),
  {
    command: /\b(python[\d.]*|pytest|unittest|PYTHON)\b|\.py\b/,
    facts: ({ folder }) => ({ generated: installedIn(folder) }),
  },
  { command: /--cov\b|\bcoverage run\b/, facts: { generated: COVERAGE_FILES } },
  { command: /\bmypy\b/, facts: { generated: named(".mypy_cache/") } },
  { command: /\bruff\b/, facts: { generated: named(".ruff_cache/") } },
];

export function settingsIn(folder: Folder): string {
  return folder
    .matching(SETTINGS)
    .map((file) => folder.text(file))
    .join("\n");
}

function checkers(role: "format" | "lint" | "types", names: string[]): Program[] {
  // As with a matrix of interpreters, one version stands for all.
  const ignoredFlags = / (--check(-only)?|--diff|--python-?version[= ]\S+|\.)(?= |$)/g;
  return names.map((name) => ({ command: new RegExp(`^${name}( |$)`), role, name, ignoredFlags }));
}

/** flake8 does not know what git ignores, and would check every installed package. */
function flake8Exclusions({ folder, words, line }: Call): string[] {
  const paths = words.slice(1).filter((word) => existsSync(folder.location(word)));
  if (line.includes("--extend-exclude") || (paths.length > 0 && !paths.includes("."))) return [];
  // The flag replaces the list in the settings.
  const settings = `${folder.text(".flake8")}\n${settingsIn(folder)}`;
  const own = /^\[flake8\][^[]*?^extend.exclude\s*=(.*(\n[ \t]+.*)*)/m.exec(settings)?.[1] ?? "";
  const names = own.replace(/#.*/g, "").match(/[^\s,]+/g) ?? [];
  return [`--extend-exclude=${withoutRepeats([...names, ...ENVIRONMENTS]).join(",")}`];
}

function fixesByItself({ folder, line }: Call): boolean {
  const settings = ["pyproject.toml", "ruff.toml", ".ruff.toml"].map((file) => folder.text(file));
  return !line.includes("--no-fix") && settings.some((text) => /^fix\s*=\s*true/m.test(text));
}

function readPytestFacts(folder: Folder): Facts {
  const settings = settingsIn(folder);
  // Options in the settings write reports and coverage data, too.
  const options = /^addopts\s*=\s*(\[[^\]]*\]|.*(\n[ \t]+.*)*)/m.exec(settings)?.[0] ?? "";
  const report = /--junit-?xml[= ]([\w./-]+)/.exec(options)?.[1];
  const usesHypothesis = [
    settings,
    ...folder.matching(/^requirements.*\.txt$/).map((file) => folder.text(file)),
  ].some((text) => text.includes("hypothesis"));
  const generated = [
    ...named(
      "**/.pytest_cache/",
      ...(report ? [report] : []),
      ...(usesHypothesis ? [".hypothesis/"] : []),
    ),
    ...(/--cov\b/.test(options) ? COVERAGE_FILES : []),
  ];
  return { env: ["PYTEST_ADDOPTS"], generated };
}

function installedIn(folder: Folder): GeneratedPath[] {
  const isUsed = (name: string): boolean =>
    existsSync(folder.location(name)) || (name === ".venv" && folder.has("uv.lock"));
  const isGenerated = markedBy(/pyvenv\.cfg$/);
  return [
    ...named("**/__pycache__/", "**/*.egg-info/"),
    ...ENVIRONMENTS.filter(isUsed).map((name) => ({ pattern: `${name}/`, isGenerated })),
  ];
}
