import { defineCommand } from "../command.ts";
import { choice, flag } from "../options.ts";

export const initCommand = defineCommand({
  name: "init",
  words: "",
  summary: "Find and register this project's checks, without running any",
  examples: [
    ["checkpoint init && checkpoint run", "Get to a first verified checkpoint"],
    ["checkpoint init --dry-run", "See what it would register"],
    ["checkpoint init --workspaces", "Give each package of a monorepo its own checks"],
    ["checkpoint init --ci github", "Also write a workflow that gates pull requests"],
  ],
  options: {
    workspaces: flag("Give each npm, pnpm or yarn workspace package its own tasks"),
    ci: choice("SERVICE", "Also write a workflow that runs checkpoint ci", [
      "github",
      "gitlab",
    ] as const),
    "dry-run": flag("Show the plan, and write nothing"),
  },

  async execute({ options }, context) {
    const { init } = await import("../../init/init.ts");
    const { renderInit } = await import("../../render/setup.ts");
    const report = await init(context.folder, context.env, {
      workspaces: options.workspaces,
      dryRun: options["dry-run"],
    });
    const { writeWorkflow } = await import("../../ci/workflow/write.ts");
    const workflow = options.ci && (await writeWorkflow(report, options.ci));
    context.answer({ ...report, workflow }, (style) => renderInit(report, style, workflow));
    return 0;
  },
});
