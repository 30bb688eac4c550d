import { refuseExtraArguments } from "../run/refusals.ts";
import { CheckpointError } from "../support/errors.ts";
import type { Context } from "./context.ts";
import { runInTerminal, type TerminalRun } from "./run-in-terminal.ts";

const FIXED_CONTENT = "it follows the working tree. To run in copies of that, use --clean";

/** The flags that do not go with each mode, and why. */
const CONFLICTS: Record<string, Record<string, string>> = {
  watch: {
    detach: "a watcher needs a terminal or a pipe to report to",
    json: "it never has one final document. Ask status --json meanwhile",
    wait: "it always leaves a task to whoever is running it",
    staged: FIXED_CONTENT,
    rev: FIXED_CONTENT,
    keep: "every edit would leave another copy behind",
  },
  detach: {
    wait: "it returns at once. To wait afterwards, run: checkpoint verify --wait",
    keep: "nobody would see where the copy is",
  },
};

/** Runs in the foreground, watches, detaches or cancels. `given` has each flag's value by its name. */
export async function runInMode(
  context: Context,
  given: Record<string, unknown>,
  request: TerminalRun,
): Promise<number> {
  if (!given.watch && !given.detach && !given.cancel) return runInTerminal(context, request);
  refuseConflictingFlags({ ...given, json: context.isJson });
  const { tasks = [], extraArguments } = request;
  if (extraArguments.length > 0) refuseExtraArguments(context.project(), tasks, extraArguments);

  if (given.watch)
    return (await import("./watch-in-terminal.ts")).watchInTerminal(context, request);
  const { cancelInTerminal, detachInTerminal } = await import("./long-runs.ts");
  return given.cancel ? cancelInTerminal(context, tasks) : detachInTerminal(context, request);
}

function refuseConflictingFlags(given: Record<string, unknown>): void {
  const flags = Object.keys(given).filter(
    (name) => given[name] !== undefined && given[name] !== false,
  );
  for (const mode of flags) {
    for (const other of flags) {
      const reason = reasonAgainst(mode, other);
      if (reason)
        throw new CheckpointError("usage", `--${mode} does not go with --${other}: ${reason}.`);
    }
  }
}

function reasonAgainst(mode: string, other: string): string | undefined {
  if (mode !== "cancel") return CONFLICTS[mode]?.[other];
  const isAllowed = other === "cancel" || other === "json";
  return isAllowed ? undefined : "it starts nothing, and takes only the names of tasks";
}
