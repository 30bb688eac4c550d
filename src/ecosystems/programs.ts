import type { TaskFile } from "../registry/keys.ts";
import { withoutRepeats } from "../support/text.ts";
import { named } from "./discovery/generated-paths.ts";
import type { Folder } from "./discovery/project-files.ts";
import { type GeneratedPath, SOME_TESTS } from "./discovery/types.ts";
import { GO_PROGRAMS } from "./go/programs.ts";
import { JAVASCRIPT_PROGRAMS } from "./javascript/programs.ts";
import { PYTHON_PROGRAMS } from "./python/programs.ts";
import { RUST_PROGRAMS } from "./rust/programs.ts";

/** A script or a recipe may start the programs of any ecosystem. */
const PROGRAMS = [JAVASCRIPT_PROGRAMS, PYTHON_PROGRAMS, GO_PROGRAMS, RUST_PROGRAMS].flat();

/** Output that goes elsewhere, or a run that may rightly be empty, cannot be counted. */
const UNCOUNTABLE = /(?<![2=-])>(?!&)|(?<!\|)\|(?!\|)|--passWithNoTests/;

export interface ProgramFacts {
  definition: Pick<TaskFile, "env" | "setEnv" | "expect">;
  generated: GeneratedPath[];
}

/** What follows from the programs that `commands` start in `folder`. */
export function factsAbout(commands: string, folder: Folder, isTest: boolean): ProgramFacts {
  const programs = PROGRAMS.filter(({ command }) => command.test(commands));
  const env = withoutRepeats(programs.flatMap((program) => program.env ?? []));
  const setEnv = programs.flatMap((program) => Object.entries(program.setEnv ?? {}));
  const counted = programs.find(({ counts }) => {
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
    generated: [...programs.flatMap((program) => program.generated ?? []), ...reportsIn(commands)],
  };
}

/** Reports that a flag names, as in `--junitxml=report.xml`. */
function reportsIn(commands: string): GeneratedPath[] {
  const flags =
    /-(?:junit-?xml|outputFile(?:\.\w+)?|output-file|test-reporter-destination|coverprofile)[= ]([\w./-]+\.\w+)/g;
  return named(...[...commands.matchAll(flags)].map(([, path = ""]) => path));
}
