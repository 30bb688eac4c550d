import { renderJson } from "../../render/json.ts";
import { renderStatus } from "../../render/status.ts";
import { status } from "../../status/status.ts";
import { CheckpointError } from "../../support/errors.ts";
import { defineCommand } from "../command.ts";
import { flag, profileOption } from "../options.ts";

export const statusCommand = defineCommand({
  name: "status",
  words: "[task..]",
  summary: "Show which passes still hold, and what to do next",
  examples: [
    ["checkpoint status", "See where the work stands"],
    ["checkpoint status test", "Name every file that changed since test ran"],
    ["checkpoint status --matrix", "List what is due, for one CI job each"],
  ],
  options: {
    profile: profileOption,
    wait: flag("First wait for the runs that are going on"),
    verbose: flag("List every task and every changed file", "v"),
    matrix: flag('Print only {"task": [...]}: what is due, for a CI matrix'),
    "by-platform": flag(
      'With --matrix, print {"include": [...]}: a job for each task and platform',
    ),
  },

  async execute({ words: tasks, options }, context) {
    if (options["by-platform"] && !options.matrix) {
      throw new CheckpointError("usage", "--by-platform shapes a CI matrix. Add --matrix.");
    }
    if (options.wait) {
      const { waitInTerminal } = await import("../waiting.ts");
      await waitInTerminal(context, {
        tasks,
        profile: context.profile(options.profile),
        coversAllTasks: true,
      });
    }
    const project = context.project();
    const report = await status(project, {
      tasks,
      profile: context.profile(options.profile),
      onProgress: context.progress.showHashing,
    });
    if (options.matrix) {
      const { matrixOf, platformMatrixOf } = await import("../../ci/matrix.ts");
      const matrix = (options["by-platform"] ? platformMatrixOf : matrixOf)(
        project.registry,
        report.tasks,
      );
      context.progress.stop();
      // On one line, as a CI job's output has to be.
      context.stdout.write(renderJson(matrix, 0));
      return 0;
    }
    context.answer(report, (style) =>
      renderStatus(report, style, options.verbose || tasks.length > 0),
    );
    return 0;
  },
});
