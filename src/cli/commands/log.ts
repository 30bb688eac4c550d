import { CheckpointError } from "../../support/errors.ts";
import { defineCommand } from "../command.ts";
import { flag, text, wholeNumber } from "../options.ts";

export const logCommand = defineCommand({
  name: "log",
  words: "[task]",
  summary: "Print what a check printed",
  examples: [
    ["checkpoint log", "Read the latest failure, or else the latest run"],
    ["checkpoint log test --tail 40", "Read the end of the latest run"],
    ["checkpoint log test --run 9f3a1c2e", "Read an earlier run, by its id in history"],
    ["checkpoint log --follow", "Watch a run that goes on in the background"],
  ],
  options: {
    tail: wholeNumber("Print only this many lines from the end", 0, "n"),
    run: text("ID", "Print the log of this run"),
    follow: flag("Print a running check's output as it comes, until it ends", "f"),
  },

  async execute({ words: [named], options }, context) {
    if (options.follow) {
      if (context.isJson || options.run !== undefined) {
        const message =
          "--follow streams the run that is going on, so it takes neither --json nor --run.";
        throw new CheckpointError("usage", message);
      }
      const { followInTerminal } = await import("../follow-log.ts");
      if (await followInTerminal(context, { task: named, tail: options.tail })) return 0;
    }
    const { logInTerminal } = await import("../log-in-terminal.ts");
    await logInTerminal(context, { task: named, runId: options.run, tail: options.tail });
    return 0;
  },
});
