import type { FileChanges, WrittenInputs } from "../inputs/changes.ts";
import type { Unreadable } from "../inputs/unreadable.ts";
import type { Owner } from "../store/owner.ts";
import type { ReasonCode } from "../store/reason-codes.ts";
import type { Reason, Status } from "../store/record.ts";
import { formatDuration } from "../support/duration.ts";
import { count, listOf, shorten } from "../support/text.ts";
import type { Unmet } from "../test-results/types.ts";
import { adviceOnWrites } from "./written-inputs.ts";

// The wording of every reason. Messages are stored with runs and sent in JSON, so they are made
// here rather than by a renderer, and hold no relative times.

/** Stored lists are cut short, so that `state.json` does not grow with the project. */
const MOST_STORED_PATHS = 100;

const REPORT_FORMATS = { junit: "JUnit", tap: "TAP", trx: "TRX" };

const NO_SUCH_COMMAND =
  "That usually means a command was not found. Are the dependencies installed?";

const HIDDEN_SUBTESTS =
  "unittest shows a test that skips a subtest as it shows a skipped test. To count it, add -v to the command.";

function reason(code: ReasonCode, message: string, details: Partial<Reason> = {}): Reason {
  return { ...details, code, message };
}

export const because = {
  neverRun: (): Reason => reason("never-run", "has not run yet"),
  disabled: (): Reason => reason("disabled", "disabled in the registry"),
  exitCode: (code: number): Reason =>
    reason("exit-code", `exit ${code}`, code === 127 ? { hint: NO_SUCH_COMMAND } : {}),
  signal: (name: string): Reason => reason("signal", `killed by ${name}`),
  timeout: (ms: number): Reason => reason("timeout", `timed out after ${formatDuration(ms)}`),
  spawnFailed: (cause: string): Reason => reason("spawn-failed", `could not start: ${cause}`),
  logWriteFailed: (cause: string): Reason => reason("log-write-failed", cause),
  logMissing: (path: string): Reason => reason("log-missing", `${path} is missing`),
  logAltered: (path: string): Reason => reason("log-altered", `${path} changed after the run`),
  unsigned: (cause: string): Reason => reason("unsigned", cause),

  notClean: (): Reason =>
    reason("not-clean", "it passed in the working tree, and needs a clean run"),

  /** Adds to the first reason of a clean failure. */
  failsOnlyWhenClean: (failure: Reason, task: string): Reason => ({
    ...failure,
    message: `${failure.message} in a clean copy, though it passes in the working tree`,
    hint: `It probably relies on a file that is not among its inputs: an ignored one, a leftover build or one that "files" lacks. To find it, on Linux: checkpoint audit ${task}`,
  }),

  logDisturbed: (path: string, condition: "missing" | "altered"): Reason =>
    reason(
      `log-${condition}`,
      `${path} was ${condition === "missing" ? "removed" : "written to"} while it ran`,
      {
        hint: "If the check cleans its tree, have it spare the evidence folder and the state file.",
      },
    ),

  recordAltered: (file: string, cause: string): Reason =>
    reason("record-altered", `${file} cannot be trusted: ${cause}`),

  interrupted: (signal?: string): Reason =>
    reason("interrupted", signal ? `interrupted by ${signal}` : "interrupted before it finished"),

  lockedElsewhere: ({ pid, host }: Owner): Reason =>
    reason("interrupted", `started by process ${pid} on ${host}, which cannot be seen from here`, {
      hint: "If that runner is gone, clear its lock with checkpoint repair --unlock.",
    }),

  inputsChanged(changes: FileChanges | undefined, hadPassed: boolean): Reason {
    const { added = [], removed = [], modified = [], onlyIn } = changes ?? {};
    const message = `${describe({ added, removed, modified })} ${since(hadPassed)}`;
    const lists = { added, removed, modified };
    if (onlyIn === "line-endings") {
      const hint = 'To ignore line endings, set "normalizeEol": true on the task.';
      return reason("inputs-changed", `${message} (line endings only)`, { ...lists, hint });
    }
    return reason("inputs-changed", onlyIn ? `${message} (executable bit only)` : message, lists);
  },

  changedDuringRun(changes: FileChanges, written: WrittenInputs): Reason {
    const [added, removed, modified] = [changes.added, changes.removed, changes.modified].map(
      (paths) => paths.slice(0, MOST_STORED_PATHS),
    );
    const message = `${describe(changes)} while it ran`;
    return reason("changed-during-run", message, {
      added,
      removed,
      modified,
      hint: adviceOnWrites(written),
    });
  },

  toolsChangedDuringRun: (names: string[]): Reason =>
    reason("changed-during-run", `the tool ${listOf(names)} changed while it ran`, { names }),

  inputMissing: (entries: string[]): Reason =>
    reason("input-missing", `nothing matches ${listOf(entries.map(quoted))}`, {
      paths: entries,
      hint: 'Check the spelling: entries are relative to the root, and skip what git ignores, "exclude" and "outputs". What may be absent goes in "optionalFiles".',
    }),

  toolMissing: (names: string[]): Reason =>
    reason("input-missing", `the tool ${listOf(names)} is not on PATH`, { names }),

  inputUnreadable(items: Unreadable[]): Reason {
    const described = items.map(({ path, cause }) => `${path || "."} (${cause})`);
    const paths = items.slice(0, MOST_STORED_PATHS).map(({ path }) => path);
    return reason("input-unreadable", `cannot read ${listOf(described)}`, { paths });
  },

  definitionChanged(keys: string[], hadPassed: boolean): Reason {
    const what = keys.length > 0 ? listOf(keys.map(quoted), 4) : "its definition";
    return reason("definition-changed", `${what} changed ${since(hadPassed)}`, { names: keys });
  },

  environmentChanged(variables: string[], tools: string[], hadPassed: boolean): Reason {
    const what = [
      ...variables.map((name) => `$${name}`),
      ...tools.map((name) => `the tool ${name}`),
    ];
    const message = `${listOf(what, 4)} changed ${since(hadPassed)}`;
    return reason("environment-changed", message, { names: [...variables, ...tools] });
  },

  prerequisiteNotPassed(needs: { name: string; status: Status }[]): Reason {
    const message = `needs ${listOf(needs.map(({ name, status }) => `${name} (${status})`))}`;
    return reason("prerequisite-not-passed", message, { names: needs.map(({ name }) => name) });
  },

  prerequisiteChanged: (names: string[], hadPassed: boolean): Reason =>
    reason("prerequisite-changed", `prerequisite ${listOf(names)} changed ${since(hadPassed)}`, {
      names,
    }),

  prerequisiteChangedDuringRun: (names: string[]): Reason =>
    reason("prerequisite-changed", `prerequisite ${listOf(names)} changed while it ran`, { names }),

  prerequisiteRestarted: (names: string[]): Reason =>
    reason("prerequisite-changed", `prerequisite ${listOf(names)} started again while it ran`, {
      names,
    }),

  expired: (maxAgeMs: number): Reason =>
    reason("expired", `its pass is older than maxAge (${formatDuration(maxAgeMs)})`),

  datedAhead: (checkedAt: string): Reason =>
    reason("expired", `its pass is dated ${checkedAt}, in the future, so its age is unknown`),

  unmet,
};

function unmet(fact: Unmet): Reason {
  switch (fact.code) {
    case "output-mismatch": {
      const lacks = fact.missing.length > 0 && `lacks ${listOf(fact.missing.map(quoted))}`;
      const has =
        fact.forbidden.length > 0 && `has the forbidden ${listOf(fact.forbidden.map(quoted))}`;
      return reason(fact.code, `the output ${[lacks, has].filter(Boolean).join(" and ")}`);
    }
    case "tests-failed":
      return reason(fact.code, `${fact.failed} of ${count(fact.total, "test")} failed`);
    case "tests-retried": {
      const names = listOf(fact.names.map(quoted), 3, fact.retried);
      return reason("tests-failed", `${names} failed, and passed on a retry`, {
        hint: 'Fix the flaky test. To accept a pass on a retry, set "retries": true in "expect".',
      });
    }
    case "too-few-tests":
      return reason(
        fact.code,
        `${count(fact.executed, "test")} ran, and minTests is ${fact.minTests}`,
        fact.mayHideSubtests && { hint: HIDDEN_SUBTESTS },
      );
    case "too-many-skipped":
      return reason(
        fact.code,
        `${count(fact.skipped, "test")} skipped, and maxSkipped is ${fact.maxSkipped}`,
      );
    case "report-invalid":
      return reason(fact.code, `${fact.path} is no valid report: ${fact.cause}`, {
        paths: [fact.path],
      });
    case "report-missing":
      if (fact.source === "summary") {
        return reason(fact.code, "no test summary was found in the output", {
          hint: 'Have the runner print one (go test needs -v; pytest -qq and mvn -q print none), or name a report in "expect.junit", "expect.tap" or "expect.trx".',
        });
      }
      return reason(fact.code, `this run wrote no ${REPORT_FORMATS[fact.source]} report`, {
        hint: `Have the runner write it where "expect.${fact.source}" says, relative to the root. Older reports do not count.`,
      });
  }
}

function describe({ added, removed, modified }: FileChanges): string {
  const groups = Object.entries({ changed: modified, added, removed });
  const present = groups.filter(([, paths]) => paths.length > 0);
  const [only, ...others] = present;
  if (!only) return "its inputs changed";
  if (others.length === 0) return `${listOf(only[1])} ${only[0]}`;
  return present.map(([verb, paths]) => `${listOf(paths, 2)} ${verb}`).join(", ");
}

function since(hadPassed: boolean): string {
  return hadPassed ? "since it passed" : "since it ran";
}

function quoted(text: string): string {
  return JSON.stringify(shorten(text, 120));
}
