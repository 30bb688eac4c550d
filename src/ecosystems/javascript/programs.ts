import { anywhere } from "../discovery/calls.ts";
import { countedUnless } from "../discovery/floors.ts";
import { markedBy, named } from "../discovery/generated-paths.ts";
import type { GeneratedPath, Program } from "../discovery/types.ts";
import { ESLINT_CACHE } from "./eslint-cache.ts";
import { TSC_BUILD } from "./tsc-build.ts";
import { BUILD_INFO, emitsNothing } from "./typescript.ts";

export const COVERAGE: GeneratedPath = {
  pattern: "coverage/",
  isGenerated: markedBy(/(lcov\.info|coverage-[\w-]+\.json|clover\.xml|prettify\.js)$/),
};

const SETUP: Program = {
  command:
    /^(corepack|nvm|husky|playwright install|(c8|nyc) report(?!.*--check))\b|^(npm|pnpm|yarn|bun|deno) (-\S+ )*(ci|i|install|add|link|config|set|cache|store|ls|list|why|rebuild|prune)( |$)|^yarn( -\S+)*$/,
  role: "setup",
};

const TEST_RUNNERS: Program[] = [
  {
    command: anywhere("vitest"),
    ignoredFlags: / (run|--run|--watch=false)(?= |$)/g,
    floor: countedUnless(
      /vitest (bench|list|related)|--changed|--reporter[= ](?!default|verbose|dot)|\breporters\b(?!.*(default|verbose))/,
      /^vite(st)?\.config\.\w+$/,
    ),
  },
  {
    command: anywhere("jest|react-scripts test"),
    ignoredFlags: / (--ci|--runInBand|-i|--silent|--no-cache|(--maxWorkers|-w)[= ]\S+)(?= |$)/g,
    floor: countedUnless(
      /--(listTests|json|onlyChanged|changedSince)|\breporters\b(?![^\]]*default)/,
      /^(jest\.config\.\w+|package\.json)$/,
    ),
  },
  {
    command: anywhere("_?mocha"),
    ignoredFlags: / (--bail|(--reporter|-R)[= ]\S+)(?= |$)/g,
    stricterFlags: / --(check-leaks|forbid-only)\b/g,
    floor: countedUnless(
      /(--reporter|\breporter["']?:|\s-R)(?!\W+(spec|dot|list|min|progress)\b)(?!.*mocha)/,
      /^\.mocharc\.\w+$/,
    ),
    facts: { env: ["MOCHA_OPTIONS"] },
  },
  {
    command: /\b(node|tsx)\b.* --test(?!\S)/,
    ignoredFlags: / --experimental-test-coverage/g,
    floor: countedUnless(/--test-reporter(?![= ](spec|tap)\b)(?!-destination)/),
    facts: { env: ["NODE_OPTIONS"] },
  },
  { command: anywhere("ava"), floor: countedUnless(/ (--tap|-t)\b/) },
  { command: anywhere("tape"), floor: () => ({ tap: true }) },
  {
    command: /^((c8|nyc) (-\S+ )*)?tap( |$)/,
    floor: countedUnless(/ (-R ?|--reporter[= ])(?!base|terse|tap)/),
    facts: { generated: named(".tap/", ".nyc_output/") },
  },
  { command: /^bun test\b/, name: "test:bun", floor: countedUnless() },
  {
    command: /^deno test\b/,
    name: "test:deno",
    floor: countedUnless(/--reporter[= ](?!pretty|dot)|--no-run/),
  },
  {
    command: /\bplaywright test\b/,
    name: "e2e",
    floor: countedUnless(
      /--list|--reporter[= ](?!list|line|dot)|\breporter:\s*["'](json|junit|null)/,
      /^playwright\.config\.\w+$/,
    ),
    facts: { generated: named("test-results/", "playwright-report/") },
  },
  { command: anywhere("uvu"), floor: countedUnless() },
  {
    command: anywhere("jasmine|borp|bnt|karma|qunit|cypress run|ng test"),
    ignoredFlags: / --coverage\S*( [^-]\S*)?/g,
  },
  { command: /^(node|tsx) (-\S+ )*(\S*\/)?(run-?)?tests?\b/ },
];

const OTHER_CHECKS: Program[] = [
  {
    command: anywhere("(vue-)?tsc|tsgo"),
    when: ({ folder, line }) => emitsNothing(folder, line),
    role: "types",
  },
  {
    command: anywhere("tsd|check-dts|tstyche|svelte-check|attw|flow check|deno check|astro check"),
    role: "types",
    name: "types",
  },
  { command: anywhere("prettier|oxfmt|biome format|dprint check|deno fmt"), role: "format" },
  {
    command: anywhere(
      "eslint|xo|(neo|semi|ts-)?standard|oxlint|biome (ci|check|lint)|deno lint|next lint",
    ),
    role: "lint",
    ignoredFlags: / (--cache|(--format|-f)[= ]\S+)(?= |$)/g,
    stricterFlags: / --max-warnings[= ]\d+/g,
  },
  ...[
    "stylelint",
    "markdownlint",
    "markdownlint-cli2",
    "cspell",
    "knip",
    "publint",
    "size-limit",
  ].map((name) => ({ command: anywhere(name), role: "lint" as const, name })),
  {
    command: anywhere(
      "(vue-)?tsc|rollup|webpack|esbuild|tsup|tsdown|unbuild|babel|bundt|microbundle|(vite|next|astro|nuxt) build",
    ),
    role: "build",
  },
];

const SIDE_FACTS: Program[] = [
  // Outside CI, these wait for changes.
  {
    command: /(?<![\w.-])vitest(?![\w.-]|.*\brun\b)|react-scripts test/,
    facts: { setEnv: { CI: "true" } },
  },
  { command: /\bnyc\b/, facts: { generated: named(".nyc_output/") } },
  { command: /\b((vue-)?tsc|tsgo)\b/, facts: { generated: named(BUILD_INFO) } },
  TSC_BUILD,
  ESLINT_CACHE,
  { command: /\bstylelint\b.*--cache/, facts: { generated: named(".stylelintcache") } },
  { command: /\bnext (build|lint)\b/, facts: { generated: named(".next/", "next-env.d.ts") } },
  { command: /\bnux[ti]\b/, facts: { generated: named(".nuxt/", ".output/") } },
  { command: /\bsvelte-(kit|check)\b/, facts: { generated: named(".svelte-kit/") } },
  { command: /\bastro\b/, facts: { generated: named(".astro/") } },
  // It writes the generated parts of the README again, whether or not they have changed.
  { command: /\bautomd\b/, facts: { allowRewrite: ["README.md"] } },
  { command: /\bparcel\b/, facts: { generated: named(".parcel-cache/") } },
  // These would replay an earlier result instead of running the check.
  {
    command: /\bturbo\b/,
    facts: { setEnv: { TURBO_FORCE: "true" }, generated: named("**/.turbo/") },
  },
  {
    command: /\b(nx|lerna)\b/,
    facts: { setEnv: { NX_SKIP_NX_CACHE: "true" }, generated: named(".nx/") },
  },
];

export const JAVASCRIPT_PROGRAMS: Program[] = [
  SETUP,
  ...TEST_RUNNERS.map((runner) => ({ ...runner, role: "test" as const })),
  ...OTHER_CHECKS,
  ...SIDE_FACTS,
];
