import { fstatSync } from "node:fs";
import { workTreeAround } from "../../git/work-tree.ts";
import type { Project } from "../../project/project.ts";
import { annotationLines } from "../../render/github.ts";
import type { VerdictWords } from "../../render/verdict.ts";
import type { StatusReport } from "../../status/status-report.ts";
import { causeOf } from "../../support/errors.ts";
import { pathInside } from "../../support/paths.ts";
import type { CiService, Context } from "../context.ts";
import { Output, type Stream } from "../output.ts";
import { FencedOutput } from "./fenced-output.ts";

/** What `run` judges. The report of `verify` says so itself. */
const ON_DISK_ALONE = { judged: { kind: "working-tree" }, base: null, signers: null } as const;

/** All that a command does differently under GitHub Actions. Elsewhere it is never loaded. */
export class GitHubActions implements CiService {
  readonly #fenced: FencedOutput[] = [];

  /** The runner reads pipes. What is redirected to a file stays as it is, byte for byte. */
  outputTo(stream: Stream, env: NodeJS.ProcessEnv, colour: boolean | undefined): Output {
    if (fstatSync(stream.fd).isFile()) return new Output(stream, env, colour);
    const output = new FencedOutput(stream, env, colour);
    this.#fenced.push(output);
    return output;
  }

  closeFences(): void {
    for (const output of this.#fenced) output.closeFence();
  }

  async announce(
    context: Context,
    report: StatusReport,
    verdict: VerdictWords,
    project?: Project,
  ): Promise<void> {
    this.closeFences();
    const candidates = context.isJson ? [context.stderr] : [context.stdout, context.stderr];
    const output = candidates.find((candidate) => candidate instanceof FencedOutput);
    const rootPath = pathInside(workTreeAround(report.root)?.top ?? report.root, report.root) ?? "";
    for (const line of annotationLines(report, verdict, rootPath)) output?.command(line);

    const file = context.env.GITHUB_STEP_SUMMARY;
    if (!file) return;
    try {
      const { describe } = await import("../../report/describe.ts");
      const { appendToSummary } = await import("./step-summary.ts");
      const handoff = await describe(project ?? context.project(), { ...ON_DISK_ALONE, ...report });
      appendToSummary(file, handoff, verdict);
    } catch (error) {
      // The verdict stands, whatever becomes of its summary.
      context.warn(`The report was left out of the step summary: ${causeOf(error)}.`);
    }
  }
}
