import { CheckpointError } from "../../support/errors.ts";
import { defineCommand } from "../command.ts";
import { flag, text, wholeNumber } from "../options.ts";

const MOST_BYTES_IN_JSON = 16 * 2 ** 20;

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
    const { findLog, logDocument, streamLog, taskOfInterest } = await import(
      "../../history/log.ts"
    );
    const project = context.project();
    const log = await findLog(project, named ?? taskOfInterest(project, options.run), options.run);
    const { decidingRunId } = await import("../../status/deciding-log.ts");
    const { otherRunDecides } = await import("../../render/log.ts");
    const deciding = await decidingRunId(project, log.task);
    if (named === undefined && !context.isJson) context.stderr.line(`The log of ${log.task}:`);
    if (context.isJson) {
      context.answer(
        logDocument(log, deciding, { lines: options.tail, mostBytes: MOST_BYTES_IN_JSON }),
        String,
      );
    } else {
      for await (const chunk of streamLog(log, options.tail)) {
        await context.stdout.stream(chunk);
        if (context.stdout.isClosed) break;
      }
    }
    // Last, so that it is not scrolled away.
    const otherRun = options.run === undefined && otherRunDecides(log, deciding);
    if (otherRun) context.warn(otherRun);
    if (log.condition === "altered") {
      context.warn(`${log.path} was altered: its hash is not the one that the run recorded.`);
    }
    if (log.condition === "unfinished") {
      context.warn(
        `${log.path} has no recorded hash: its run has not finished, or could not write it.`,
      );
    }
    return 0;
  },
});
