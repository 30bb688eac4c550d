import { resolve } from "node:path";
import { formatOfFile, REPORT_FORMATS } from "../../render/report/formats.ts";
import { verdictLine } from "../../render/status.ts";
import { asLines, printable } from "../../render/text.ts";
import { CheckpointError } from "../../support/errors.ts";
import { listOf } from "../../support/text.ts";
import { defineCommand } from "../command.ts";
import { choice, flag, profileOption, text } from "../options.ts";
import { unlessInterrupted } from "../signals.ts";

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

    const { report } = await import("../../report/report.ts");
    const { renderReport } = await import("../../render/report/index.ts");
    const project = context.project();
    const handoff = await unlessInterrupted((signal) =>
      report(project, {
        signal,
        base: options.base,
        diff: options.diff,
        profile: context.profile(options.profile),
        onProgress: context.progress.showHashing,
      }),
    );
    if (typeof handoff === "number") return handoff;
    context.progress.stop();
    if (output === undefined) {
      context.stdout.write(renderReport(handoff, format));
      return 0;
    }

    const { saveReport } = await import("../../report/save.ts");
    const location = resolve(context.folder, output);
    const readers = await saveReport(project, location, renderReport(handoff, format));
    context.stdout.write(
      context.isJson
        ? renderReport(handoff, "json")
        : asLines([`Wrote ${printable(output)}.`, verdictLine(handoff, context.stdout.style)]),
    );
    if (readers.length > 0) {
      context.warn(
        `${output} is an input of ${listOf(readers)}, so writing it voids a pass. Remove it, and ` +
          `write reports under ${project.registry.evidence}/ or to a path that git ignores.`,
      );
    }
    return 0;
  },
});
