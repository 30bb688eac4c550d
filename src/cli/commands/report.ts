import { formatOfFile, REPORT_FORMATS } from "../../render/report/formats.ts";
import { CheckpointError } from "../../support/errors.ts";
import { defineCommand } from "../command.ts";
import { choice, flag, profileOption, text } from "../options.ts";

export const reportCommand = defineCommand({
  name: "report",
  words: "",
  summary: "Write the handoff: what holds, what does not, and what is next",
  examples: [
    ["checkpoint report --base origin/main", "Describe a pull request"],
    ["checkpoint report -o evidence/report.html", "Make a page with history and logs"],
    ["checkpoint report --format junit", "Show the verdicts in a CI system's test view"],
  ],
  options: {
    format: choice("FORMAT", "The format", REPORT_FORMATS),
    base: text("REF", "Add the changes since the merge base, and the findings"),
    diff: flag("With --base, add the unified diff"),
    output: text("FILE", "Write to this file; its extension implies the format", "o"),
    profile: profileOption,
  },

  async execute({ options }, context) {
    const output = options.output === "-" ? undefined : options.output;
    const implied = formatOfFile(output ?? "");
    const format = options.format ?? implied ?? (context.isJson ? "json" : "md");
    if (context.isJson && format !== "json" && output === undefined) {
      const message = `--json and --format ${format} both want standard output. Drop one, or add --output FILE.`;
      throw new CheckpointError("usage", message);
    }

    const { reportInTerminal } = await import("../report-in-terminal.ts");
    const { base, diff } = options;
    const profile = context.profile(options.profile);
    return reportInTerminal(context, { base, diff, profile }, { format, output });
  },
});
