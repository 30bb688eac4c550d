import { defineCommand } from "../command.ts";
import { flag, guideProfileOption } from "../options.ts";

export const inspectCommand = defineCommand({
  name: "inspect",
  words: "<task>",
  summary: "Show what a task would run, and what its pass would rest on",
  examples: [
    ["checkpoint inspect test", "See the command, the inputs and whether it is ready"],
    ["checkpoint inspect test --files", "List every input file"],
  ],
  options: {
    files: flag("List the files of each entry"),
    profile: guideProfileOption,
  },

  async execute({ words: [task = ""], options }, context) {
    const { inspect } = await import("../../run/inspect.ts");
    const { renderInspection } = await import("../../render/inspect.ts");
    const inspection = await inspect(context.project(), task, {
      files: options.files,
      profile: context.profile(options.profile),
      onProgress: context.progress.showHashing,
    });
    context.answer(inspection, (style) => renderInspection(inspection, style));
    return 0;
  },
});
