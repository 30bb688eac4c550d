import type { TaskFile } from "../../registry/keys.ts";
import { withoutRepeats } from "../../support/text.ts";
import { markedBy } from "./generated-paths.ts";
import type { Folder } from "./survey.ts";
import { type GeneratedPath, SOME_TESTS } from "./types.ts";

/** What is known about a program that a script or a recipe starts. */
interface Runner {
  command: RegExp;
  /** The variables that can narrow what it runs. */
  env?: string[];
  setEnv?: Record<string, string>;
  generated?: GeneratedPath[];
  /** Set if its output can be counted, unless a flag or one of the `settings` matches `unless`. */
  counts?: { unless?: RegExp; settings?: RegExp; expect?: TaskFile["expect"] };
}

export const COVERAGE: GeneratedPath = {
  pattern: "coverage/",
  isGenerated: markedBy(/(lcov\.info|coverage-[\w-]+\.json|clover\.xml|prettify\.js)$/),
};

export const CARGO_TARGET: GeneratedPath = {
  pattern: "target/",
  isGenerated: markedBy(/(CACHEDIR\.TAG|\.rustc_info\.json)$/),
};

/** Through `--cfg` or another target, each can compile tests away. */
export const CARGO_ENV = [
  "RUSTFLAGS",
  "RUSTDOCFLAGS",
  "CARGO_BUILD_RUSTFLAGS",
  "CARGO_ENCODED_RUSTFLAGS",
  "CARGO_BUILD_TARGET",
];

const named = (...patterns: string[]): GeneratedPath[] => patterns.map((pattern) => ({ pattern }));

const RUNNERS: Runner[] = [
  {
    command: /(?<![\w.-])vitest(?![\w.-])/,
    counts: {
      unless:
        /vitest (bench|list|related)|--changed|--reporter[= ](?!default|verbose|dot)|\breporters\b(?!.*(default|verbose))/,
      settings: /^vite(st)?\.config\.\w+$/,
    },
  },
  // Outside CI, these wait for changes.
  { command: /(?<![\w.-])vitest(?![\w.-]|.*\brun\b)|react-scripts test/, setEnv: { CI: "true" } },
  {
    command: /(?<![\w.-])jest(?![\w.-])|react-scripts test/,
    counts: {
      unless: /--(listTests|json|onlyChanged|changedSince)|\breporters\b(?![^\]]*default)/,
      settings: /^(jest\.config\.\w+|package\.json)$/,
    },
  },
  {
    command: /(?<![\w.-])_?mocha(?![\w.-])/,
    env: ["MOCHA_OPTIONS"],
    counts: {
      unless: /(\breporter\b|\s-R)(?!\W+(spec|dot|list|min|progress)\b)/,
      settings: /^\.mocharc\.\w+$/,
    },
  },
  {
    command: /\b(node|tsx)\b[^&|;\n]* --test(?!\S)/,
    env: ["NODE_OPTIONS"],
    counts: { unless: /--test-reporter(?![= ](spec|tap)\b)/ },
  },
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
  { command: /\bgo test\b/, env: ["GOFLAGS"] },
  { command: /\bcargo\b/, env: CARGO_ENV, generated: [CARGO_TARGET] },
  { command: /(?<![\w.-])tape(?![\w./-])/, counts: { expect: { tap: true } } },
  { command: /(?<![\w.-]|reporter[= ])tap(?![\w.-])/, generated: named(".tap/", ".nyc_output/") },
  { command: /\bnyc\b/, generated: named(".nyc_output/") },
  { command: /\b(vue-)?tsc\b/, generated: named("**/*.tsbuildinfo") },
  { command: /\beslint\b.*--cache/, generated: named(".eslintcache") },
  { command: /\bstylelint\b.*--cache/, generated: named(".stylelintcache") },
  { command: /\bplaywright test\b/, generated: named("test-results/", "playwright-report/") },
  { command: /\bnext (build|lint)\b/, generated: named(".next/", "next-env.d.ts") },
  { command: /\bnux[ti]\b/, generated: named(".nuxt/", ".output/") },
  { command: /\bsvelte-(kit|check)\b/, generated: named(".svelte-kit/") },
  { command: /\bastro\b/, generated: named(".astro/") },
  { command: /\bparcel\b/, generated: named(".parcel-cache/") },
  // These would replay an earlier result instead of running the check.
  { command: /\bturbo\b/, setEnv: { TURBO_FORCE: "true" }, generated: named("**/.turbo/") },
  { command: /\b(nx|lerna)\b/, setEnv: { NX_SKIP_NX_CACHE: "true" }, generated: named(".nx/") },
];

/** Output that goes elsewhere, or a run that may rightly be empty, cannot be counted. */
const UNCOUNTABLE = /(?<![2=-])>(?!&)|(?<!\|)\|(?!\|)|--passWithNoTests/;

export interface RunnerFacts {
  definition: Pick<TaskFile, "env" | "setEnv" | "expect">;
  generated: GeneratedPath[];
}

/** What follows from the programs that `commands` start in `folder`. */
export function factsAbout(commands: string, folder: Folder, isTest: boolean): RunnerFacts {
  const runners = RUNNERS.filter(({ command }) => command.test(commands));
  const env = withoutRepeats(runners.flatMap((runner) => runner.env ?? []));
  const setEnv = runners.flatMap((runner) => Object.entries(runner.setEnv ?? {}));
  const counted = runners.find(({ counts }) => {
    if (!counts || !isTest || UNCOUNTABLE.test(commands)) return false;
    const files = counts.settings ? folder.matching(counts.settings) : [];
    return !counts.unless?.test([commands, ...files.map((file) => folder.text(file))].join("\n"));
  });
  return {
    definition: {
      env: env.length > 0 ? env : undefined,
      setEnv: setEnv.length > 0 ? Object.fromEntries(setEnv) : undefined,
      expect: counted && (counted.counts?.expect ?? SOME_TESTS),
    },
    generated: [...runners.flatMap((runner) => runner.generated ?? []), ...reportsIn(commands)],
  };
}

/** Reports that a flag names, as in `--junitxml=report.xml`. */
function reportsIn(commands: string): GeneratedPath[] {
  const flags =
    /-(?:junit-?xml|outputFile(?:\.\w+)?|output-file|test-reporter-destination|coverprofile)[= ]([\w./-]+\.\w+)/g;
  return named(...[...commands.matchAll(flags)].map(([, path = ""]) => path));
}
