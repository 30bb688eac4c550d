import type { TaskFile } from "../registry/keys.ts";
import type { Folder } from "./discovery/project-files.ts";
import { forwardingOf } from "./javascript/forwarding.ts";
import { scriptsIn } from "./javascript/script-calls.ts";
import { JAVASCRIPT_NAMING } from "./javascript/test-names.ts";
import type { Naming } from "./naming.ts";
import { PYTHON_NAMING } from "./python/test-names.ts";
import { RUST_NAMING } from "./rust/test-names.ts";

/** The runners that are not here name their tests in any output that can be counted. */
const NAMINGS: Naming[] = [JAVASCRIPT_NAMING, PYTHON_NAMING, RUST_NAMING].flat();
const ANY_RUNNER =
  /(?<![\w.-])(vitest|jest|_?mocha|ava|tape?|pytest|unittest|ctest|nextest|--test|(bun|deno|playwright|go|cargo|react-scripts) test)(?![\w./-])/;
const REPORTS = ".test-reports";

type Definition = Pick<TaskFile, "argv" | "env" | "setEnv" | "expect">;

export interface TestTask<Fields extends Definition> {
  name: string;
  definition: Fields;
  folder: Folder;
  /** Every command that the task starts, one a line. */
  commands: string;
}

export interface NamedTask<Fields extends Definition> {
  definition: Fields;
  /** Relative to the task's folder. */
  generated: { pattern: string; isOurs: true }[];
  /** Why a runner will not name its tests, and what would make it. */
  warning?: string;
}

/** Makes a task's runners name their tests, with flags and variables alone. */
export function withTestNames<Fields extends Definition>(
  task: TestTask<Fields>,
): NamedTask<Fields> {
  const { name, folder } = task;
  const result: NamedTask<Fields> = { definition: task.definition, generated: [] };
  const { argv, expect } = task.definition;
  if (expect?.minTests === undefined || expect.junit || expect.tap || expect.trx) return result;

  const lines = task.commands.split("\n");
  const runners = NAMINGS.filter(({ command }) => lines.some((line) => command.test(line)));
  const forwarding = forwardingOf(argv, scriptsIn(folder.text("package.json")));
  const report = `${REPORTS}/${name.replace(/[^\w.-]/g, "-")}.xml`;
  for (const { command, settings, arrange } of runners) {
    const own = lines.filter((line) => command.test(line));
    const files = settings ? folder.matching(settings) : [];
    const {
      flags = [],
      setEnv,
      retries,
      advice,
    } = arrange({
      text: [...own, ...files.map((file) => folder.text(file))].join("\n"),
      takesFlags: own.length === 1 && command.test(forwarding?.words.join(" ") ?? ""),
      // A named report is all that is counted, so it must hold every test of the task.
      report: lines.filter((line) => ANY_RUNNER.test(line)).length === 1 ? report : undefined,
    });
    const definition = { ...result.definition };
    if (flags.length > 0) definition.argv = [...argv, ...(forwarding?.separators ?? []), ...flags];
    if (flags.some((flag) => flag.endsWith(report))) {
      definition.expect = {
        ...expect,
        junit: folder.fromRoot(report),
        ...(retries && { retries }),
      };
      result.generated.push({ pattern: `${REPORTS}/`, isOurs: true });
    }
    if (setEnv) {
      const env = definition.env?.filter((variable) => !Object.hasOwn(setEnv, variable));
      definition.env = env?.length ? env : undefined;
      definition.setEnv = { ...setEnv, ...definition.setEnv };
    }
    result.definition = definition;
    if (advice)
      result.warning = `${name} counts its tests but does not name them, so the gate cannot tell one from another. ${advice}`;
  }
  return result;
}
