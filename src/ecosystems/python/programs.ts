import { named } from "../discovery/generated-paths.ts";
import type { Program } from "../discovery/types.ts";

export const PYTHON_PROGRAMS: Program[] = [
  {
    command: /(?<![\w.-])pytest(?![\w.-])/,
    env: ["PYTEST_ADDOPTS"],
    generated: named("**/.pytest_cache/"),
    counts: {
      unless: /-qq|[\s"']-q\b[\s\S]*[\s"']-q\b|no:terminal|--collect-only/,
      settings: /^(\.?pytest\.(ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini)$/,
    },
  },
  { command: /-m unittest\b/, counts: {} },
  { command: /\b(python[\d.]*|pytest|PYTHON)\b/, generated: named("**/__pycache__/") },
  {
    command: /--cov\b|\bcoverage run\b/,
    generated: named(".coverage", "coverage.xml", "htmlcov/"),
  },
  { command: /\bmypy\b/, generated: named(".mypy_cache/") },
  { command: /\bruff\b/, generated: named(".ruff_cache/") },
  { command: /\btox\b/, env: ["TOXENV"], generated: named(".tox/", "**/*.egg-info/") },
];
