import { CheckpointError } from "../../support/errors.ts";
import { defineCommand } from "../command.ts";
import { duration, flag } from "../options.ts";

export const auditCommand = defineCommand({
  name: "audit",
  words: "[task]",
  summary: "Find the files that a check reads, and fit its inputs to them",
  examples: [
    ["checkpoint audit test", "Find what to add to the inputs of test (needs Linux and strace)"],
    ["checkpoint audit --all --apply", "Also stop prose and pictures from voiding passes"],
    ["checkpoint audit test --quiet --timeout 30m", "Allow for tracing being slower"],
  ],
  options: {
    all: flag("Audit every task, except manual and disabled ones"),
    apply: flag("Edit the registry: add what was read, leave out kinds of file that were not"),
    "dry-run": flag("With --apply: run the check and show the edit, but do not make it"),
    timeout: duration("Use this limit instead of the task's own"),
    quiet: flag("Show only the end of a failing check's output", "q"),
  },

  async execute({ words: [task], options }, context) {
    if (options.all === (task !== undefined))
      throw new CheckpointError("usage", "Name one task to audit, or give --all.");
    if (options["dry-run"] && !options.apply)
      throw new CheckpointError(
        "usage",
        "--dry-run goes with --apply. Without that, an audit edits nothing.",
      );
    const mode = options["dry-run"] ? "dry-run" : "write";
    const apply = options.apply ? mode : undefined;
    const { auditInTerminal } = await import("../audit-in-terminal.ts");
    return auditInTerminal(context, {
      task,
      apply,
      timeoutMs: options.timeout,
      isQuiet: options.quiet,
    });
  },
});
