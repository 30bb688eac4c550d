import { renderStatus } from "../../render/status.ts";
import { defineCommand } from "../command.ts";
import { flag, profileOption } from "../options.ts";

export const verifyCommand = defineCommand({
  name: "verify",
  words: "[task..]",
  summary: "Reread every input and log, and exit 0 only if all that is demanded holds",
  examples: [
    ["checkpoint verify", "Gate on every required check"],
    ["checkpoint verify lint test", "Gate on these two"],
  ],
  options: {
    profile: profileOption,
    verbose: flag("List every task and every changed file", "v"),
  },

  async execute({ words: tasks, options }, context) {
    const { verify } = await import("../../project/verify.ts");
    const report = await verify(context.project(), {
      tasks,
      profile: context.profile(options.profile),
      onProgress: context.progress.showHashing,
    });
    context.answer(report, (style) =>
      renderStatus(report, style, options.verbose || tasks.length > 0),
    );
    return report.ok ? 0 : 1;
  },
});
