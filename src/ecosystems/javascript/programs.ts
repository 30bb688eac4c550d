import { markedBy, named } from "../discovery/generated-paths.ts";
import type { GeneratedPath, Program } from "../discovery/types.ts";

export const COVERAGE: GeneratedPath = {
  pattern: "coverage/",
  isGenerated: markedBy(/(lcov\.info|coverage-[\w-]+\.json|clover\.xml|prettify\.js)$/),
};

export const JAVASCRIPT_PROGRAMS: Program[] = [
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
