import { resolve } from "node:path";
import { defineCommand } from "../command.ts";
import { duration, flag, profileOption, text, wholeNumber } from "../options.ts";
import { isFlag } from "../parse.ts";
import { flagNear, unknownFlag } from "../usage-errors.ts";

const options = {
  all: flag("Run every enabled task that is not manual"),
  "with-needs": flag("Also run the prerequisites that are not ready"),
  profile: profileOption,
  clean: flag("Run in a copy that holds the inputs and nothing else"),
  staged: flag("Run in a clean copy of the index"),
  rev: text("REV", "Run in a clean copy of this commit, with its registry"),
  keep: flag("Leave the clean copy for a look"),
  bail: flag("Start nothing more after a task that does not pass"),
  jobs: wholeNumber("Run this many tasks side by side (default 1)", 1, "j"),
  timeout: duration("End a check after this long, whatever the registry says"),
  wait: flag("If a task is already running, await its verdict"),
  watch: flag("Run what is due whenever the inputs settle, until Ctrl-C"),
  detach: flag("Return once the run has started, and let it go on in the background"),
  cancel: flag("End the runs of these tasks, or all runs"),
  sign: text("KEY", "Sign the passes with this SSH key (or set CHECKPOINT_SIGNING_KEY)"),
  quiet: flag("Show only the end of a failing check's output", "q"),
};

export const runCommand = defineCommand({
  name: "run",
  words: "[task..]",
  summary: "Run what is due, or the named checks, and record the results",
  examples: [
    ["checkpoint run", "Run the required checks that do not hold"],
    ["checkpoint run test --with-needs", "Run test, and first whatever it needs"],
    ["checkpoint run --all --jobs 4 --quiet", "Run everything again, four at a time"],
    ["checkpoint run --staged", "Check what is about to be committed"],
    ["checkpoint run --watch '*:test'", "Keep these tasks passed as you edit"],
  ],
  options,
  takesRest: true,
  judgesFlags: true,

  async execute({ words, rest, options: given }, context) {
    const strayAt = words.findIndex(isFlag);
    const tasks = strayAt < 0 ? words : words.slice(0, strayAt);
    const stray = words[strayAt];
    // After a task's name, a flag that is nothing like ours was meant for the check.
    if (stray !== undefined && (tasks.length === 0 || flagNear(stray, options))) {
      throw unknownFlag(stray, { name: "run", options });
    }

    const { runInMode } = await import("../run-modes.ts");
    return runInMode(context, given, {
      tasks,
      extraArguments: [...words.slice(tasks.length), ...rest],
      all: given.all,
      withNeeds: given["with-needs"],
      profile: context.profile(given.profile),
      clean: given.clean,
      staged: given.staged,
      rev: given.rev,
      keep: given.keep,
      bail: given.bail,
      jobs: given.jobs,
      timeoutMs: given.timeout,
      wait: given.wait,
      sign: given.sign && resolve(context.folder, given.sign),
      isQuiet: given.quiet,
    });
  },
});
