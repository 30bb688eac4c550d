import { CheckpointError } from "../../support/errors.ts";
import { defineCommand } from "../command.ts";
import { flag, list, text, wholeNumber } from "../options.ts";

export const addCommand = defineCommand({
  name: "add",
  words: "<task> -- <command..>",
  summary: "Register a check, without running it",
  examples: [
    ["checkpoint add test -- npm test", "Register a check that rests on every file"],
    [
      "checkpoint add e2e --files src --files e2e --needs build -- npm run e2e",
      "Say what it rests on",
    ],
  ],
  options: {
    files: list("GLOB", "An input, from the root (repeatable; default all)"),
    env: list("NAME", "A variable whose value is an input (repeatable)"),
    needs: list("TASK", "A task that must pass first (repeatable)"),
    cwd: text("DIR", "The folder that it runs in, from the root"),
    "min-tests": wholeNumber("Fail unless at least this many tests ran", 0),
    timeout: text("TIME", "End it after this long, such as 90s or 10m"),
    description: text("TEXT", "One line on what it checks"),
    force: flag("Replace a task of that name"),
  },
  takesRest: true,

  async execute({ words: [name = ""], rest: argv, options }, context) {
    if (argv.length === 0) {
      const message =
        "The command is missing. Put it after --, as in: checkpoint add test -- npm test";
      throw new CheckpointError("usage", message);
    }
    // The value is not repeated: it may be a secret.
    const assigned = options.env.find((variable) => variable.includes("="))?.split("=")[0];
    if (assigned !== undefined) {
      const message = `--env takes a name without a value: --env ${assigned}. A fixed value goes in "setEnv".`;
      throw new CheckpointError("usage", message);
    }

    const { addTask } = await import("../../init/add.ts");
    const { renderAdd } = await import("../../render/setup.ts");
    const some = (values: string[]): string[] | undefined =>
      values.length > 0 ? values : undefined;
    const { cwd, files, env, needs, timeout, description, force } = options;
    const minTests = options["min-tests"];
    const definition = {
      argv,
      cwd,
      files: some(files),
      env: some(env),
      needs: some(needs),
      expect: minTests === undefined ? undefined : { minTests },
      timeout,
      description,
    };
    const report = await addTask(context.folder, context.env, { name, definition, force });
    if (!context.isJson) for (const warning of report.warnings) context.warn(warning);
    context.answer(report, (style) => renderAdd(report, style));
    return 0;
  },
});
