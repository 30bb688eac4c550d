import { defineCommand } from "../command.ts";
import { flag } from "../options.ts";

export const initCommand = defineCommand({
  name: "init",
  words: "",
  summary: "Find and register this project's checks, without running any",
  examples: [
    ["checkpoint init && checkpoint run", "Get to a first verified checkpoint"],
    ["checkpoint init --dry-run", "See what it would register"],
    ["checkpoint init --workspaces", "Give each package of a monorepo its own checks"],
  ],
  options: {
    workspaces: flag("Give each npm, pnpm or yarn workspace package its own tasks"),
    "dry-run": flag("Show the plan, and write nothing"),
  },

  async execute({ options }, context) {
    const { init } = await import("../../init/init.ts");
    const { renderInit } = await import("../../render/setup.ts");
    const report = await init(context.folder, context.env, {
      workspaces: options.workspaces,
      dryRun: options["dry-run"],
    });
    context.answer(report, (style) => renderInit(report, style));
    return 0;
  },
});
