import { resolve } from "node:path";
import type { ReportFormat } from "../render/report/formats.ts";
import { renderReport } from "../render/report/index.ts";
import { asLines, printable } from "../render/text.ts";
import { verdictLine } from "../render/verdict.ts";
import { type ReportOptions, report } from "../report/report.ts";
import { saveReport } from "../report/save.ts";
import { listOf } from "../support/text.ts";
import type { Context } from "./context.ts";
import { unlessInterrupted } from "./signals.ts";

/** Without `output`, the report goes to standard output. */
export async function reportInTerminal(
  context: Context,
  options: ReportOptions,
  { format, output }: { format: ReportFormat; output: string | undefined },
): Promise<number> {
  const project = context.project();
  const handoff = await unlessInterrupted((signal) =>
    report(project, { ...options, signal, onProgress: context.progress.showHashing }),
  );
  context.progress.stop();
  const text = renderReport(handoff, format);
  if (output === undefined) {
    context.stdout.write(text);
    return 0;
  }

  const readers = await saveReport(project, resolve(context.folder, output), text);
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
}
