import { NESTING, type TestId } from "../../test-results/test-list.ts";
import { literalPattern, type Rerun, titlesPattern } from "../rerun.ts";

const LAUNCHERS: Record<string, string[]> = {
  npm: ["npx"],
  pnpm: ["pnpm", "exec"],
  yarn: ["yarn"],
  bun: ["bunx"],
};
/** Reports are the task's, and one test cannot meet a threshold of coverage. */
const FOR_WHOLE_RUNS = /^--(reporters?=|outputFile.*=|test-reporter.*=|coverage$|verbose$)/;
const WRAPPERS = /^(c8|nyc|cross-env)$/;

export const JAVASCRIPT_RERUNS: Rerun[] = [
  {
    runner: "vitest",
    program: /^vitest$/,
    args: (test, args) => [
      "run",
      ...withFile(test, args[0] === "run" ? args.slice(1) : args),
      "-t",
      titlesPattern(test),
    ],
  },
  {
    runner: "jest",
    program: /^jest$/,
    args: (test, args) => [...withFile(test, args), "-t", titlesPattern(test)],
  },
  {
    runner: "mocha",
    program: /^_?mocha$/,
    args: (test, args) => [...args, "--grep", `^${titlesPattern(test)}`],
  },
  {
    runner: "node-test",
    program: /^(node|tsx)$/,
    subcommand: "--test",
    // Node 20 matches a pattern against one title, and reads no flag after a file.
    args: (test, args) => [
      `--test-name-pattern=^${literalPattern(titleOf(test))}$`,
      ...withFile(test, args),
    ],
  },
  { runner: "ava", program: /^ava$/, args: (test, args) => [...args, `--match=${titleOf(test)}`] },
  {
    runner: "bun",
    program: /^bun$/,
    subcommand: "test",
    args: (test, args) => [...withFile(test, args), "-t", titlesPattern(test)],
  },
  {
    runner: "deno",
    program: /^deno$/,
    subcommand: "test",
    // A step cannot run without its test.
    args: (test, args) => [
      `--filter=/^${literalPattern(test.name.split(NESTING)[0] ?? "")}$/`,
      ...withFile(test, args),
    ],
  },
  {
    runner: "playwright",
    program: /^playwright$/,
    subcommand: "test",
    args(test, args) {
      const [, project, name = test.name] = /^\[(.+?)\] > (.+)/.exec(test.name) ?? [];
      const only = project ? [`--project=${project}`] : [];
      return [...withFile(test, args), ...only, "-g", titlesPattern({ ...test, name })];
    },
  },
];

/** A script's command, as it is typed outside the script, without a wrapper that measures it. */
export function launcherFor(manager: string, words: string[]): string[] {
  const variables = words.filter((word) => /^[A-Z_]\w*=/.test(word));
  const rest = words.filter((word) => !variables.includes(word));
  const runnerAt = rest.findIndex((word) =>
    JAVASCRIPT_RERUNS.some(({ program }) => program.test(word)),
  );
  const program = WRAPPERS.test(rest[0] ?? "") ? rest.slice(Math.max(0, runnerAt)) : rest;
  const isInstalledHere = /^(vitest|jest|_?mocha|ava|playwright|tsx)$/.test(program[0] ?? "");
  return [...variables, ...(isInstalledHere ? (LAUNCHERS[manager] ?? []) : []), ...program];
}

/** The test's file takes the place of the files that the task names. */
function withFile({ file }: TestId, args: string[]): string[] {
  const kept = args.filter((word) => !FOR_WHOLE_RUNS.test(word));
  if (file === "" || /\s/.test(file)) return kept;
  const namesTests = (word: string, at: number): boolean =>
    !word.startsWith("-") && (word.includes("*") || !/^-[^=]*$/.test(kept[at - 1] ?? ""));
  return [...kept.filter((word, at) => !namesTests(word, at)), file];
}

function titleOf({ name }: TestId): string {
  return name.split(NESTING).at(-1) ?? name;
}
