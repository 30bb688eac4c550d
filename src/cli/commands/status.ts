import { status } from "../../project/status.ts";
import { renderStatus } from "../../render/status.ts";
import { defineCommand } from "../command.ts";
import { flag, profileOption } from "../options.ts";

export const statusCommand = defineCommand({
  name: "status",
  words: "[task..]",
  summary: "Show which passes still hold, what has changed, and what to do next",
  examples: [
    ["checkpoint status", "See where the work stands"],
    ["checkpoint status test", "Name every file that changed since test ran"],
  ],
  options: {
    profile: profileOption,
    verbose: flag("List every task and every changed file", "v"),
  },

  async execute({ words: tasks, options }, context) {
    const report = await status(context.project(), {
      tasks,
      profile: context.profile(options.profile),
      onProgress: context.progress.showHashing,
    });
    context.answer(report, (style) =>
      renderStatus(report, style, options.verbose || tasks.length > 0),
    );
    return 0;
  },
});
