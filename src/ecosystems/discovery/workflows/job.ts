import type { Command } from "../../shell/parse.ts";
import { wordsOf } from "../roles.ts";
import type { Proposal } from "../types.ts";
import { commandsOfStep } from "./step-script.ts";

/** Stands for a value that only CI has. The `$` marks its command as one that needs a shell. */
export const CI_VALUE = "$CI_VALUE";

const NO_CHECK_JOB =
  /^(deploy(ment)?|publish|release|pages|bench(marks?)?|codspeed|fuzz(ing)?|cifuzz|debug|autofix|wheels?|s?dist)$/;
const CHECK_JOB = /^(tests?|ci|checks?|lint)$/;
const PLATFORM = /^(linux|ubuntu|windows|macos|gcc|clang|msvc)$/;
const OTHER_SYSTEM = /^(GOOS|GOARCH|CARGO_BUILD_TARGET)$/;
/** Which compiler to use is for each machine to say. */
const MACHINE_CHOICE = /^(CC|CXX|PATH|CI|FORCE_COLOR|CARGO_TERM_COLOR|GO111MODULE|GOPATH)$/;

export interface CiStep {
  source: string;
  script: string;
  folder: string;
  /** Those of the job, of which only the ones that a program is known to read are kept. */
  jobVariables: Record<string, string>;
  /** Those of this step alone. */
  variables: Record<string, string>;
  obstacle: string | undefined;
}

export function proposalsIn(step: CiStep): Proposal[] {
  const { source, script, folder, jobVariables, variables } = step;
  const literal = (table: Record<string, string>): [string, string][] =>
    Object.entries(table).filter(
      ([name, value]) => !value.includes("$") && !MACHINE_CHOICE.test(name),
    );
  const isCross = Object.keys({ ...jobVariables, ...variables }).some((name) =>
    OTHER_SYSTEM.test(name),
  );
  const obstacle = step.obstacle ?? (isCross ? "it builds for another platform" : undefined);

  const known = new Map(literal({ ...jobVariables, ...variables }));
  const commands = commandsOfStep(script, folder, known);
  const comparesAt = commands.findLastIndex(({ words }) =>
    /^git diff\b.*--(exit-code|quiet)/.test(words.join(" ")),
  );
  const exported = { ...variables };
  return commands.map((command, at) => {
    const assignments = literal(exported).map(([name, value]) => `${name}=${value}`);
    Object.assign(exported, exportedBy(command));
    return {
      command: { ...command, words: [...assignments, ...command.words] },
      origin: "ci",
      source,
      variables: Object.fromEntries(literal(jobVariables)),
      obstacle:
        obstacle ??
        (command.mayFail ? MAY_FAIL : undefined) ??
        (at < comparesAt ? "it rewrites files, which CI then compares" : undefined),
    };
  });
}

function exportedBy({ words: [program, ...args], needsShell }: Command): Record<string, string> {
  const pairs =
    program === "export" && !needsShell ? args.map((arg) => /^(\w+)=(.*)/.exec(arg)) : [];
  return Object.fromEntries(pairs.flatMap((pair) => (pair ? [[pair[1], pair[2]]] : [])));
}

/** "Test and release" names a job with checks in it, and "Release" does not. */
export function whyJobIsNoCheck(names: string): string | undefined {
  const words = wordsOf(names);
  // In `linux-release` and `gcc-debug`, they name how it is compiled.
  const isConfiguration = (each: string): boolean =>
    /^(debug|release)$/.test(each) && words.some((other) => PLATFORM.test(other));
  const word = words.find((each) => NO_CHECK_JOB.test(each) && !isConfiguration(each));
  return word && !words.some((each) => CHECK_JOB.test(each))
    ? `"${word}" marks it as no check`
    : undefined;
}

export const MAY_FAIL = "CI lets it fail";
export const NEEDS_SERVICES = "it needs services that CI starts";
