import { resolve } from "node:path";
import { loadProject, type Project } from "../project/project.ts";
import { renderJson } from "../render/json.ts";
import type { Style } from "../render/style.ts";
import { printable } from "../render/text.ts";
import type { VerdictWords } from "../render/verdict.ts";
import type { StatusReport } from "../status/status-report.ts";
import { Output, type Stream } from "./output.ts";
import { Progress } from "./progress.ts";

export interface GlobalChoices {
  C: string | undefined;
  json: boolean;
  color: boolean | undefined;
}

/** What a command does differently in a CI service that reads its output. */
export interface CiService {
  outputTo(stream: Stream, env: NodeJS.ProcessEnv, colour: boolean | undefined): Output;
  /** Lets the runner take commands again, from us and from the rest of the step. */
  closeFences(): void;
  /** Call before the answer, so that the verdict stays the last line. */
  announce(
    context: Context,
    report: StatusReport,
    verdict: VerdictWords,
    project?: Project,
  ): Promise<void>;
}

/** Where a command works, and where it writes. */
export class Context {
  readonly folder: string;
  readonly env = process.env;
  readonly isJson: boolean;
  readonly colour: boolean | undefined;
  readonly stdout: Output;
  readonly stderr: Output;
  readonly progress: Progress;
  /** Present only under GitHub Actions. */
  readonly github: CiService | undefined;

  constructor({ C, json, color }: GlobalChoices, github?: CiService) {
    const outputTo = (stream: Stream): Output =>
      github?.outputTo(stream, this.env, color) ?? new Output(stream, this.env, color);
    this.github = github;
    this.folder = resolve(C ?? ".");
    this.isJson = json;
    this.colour = color;
    this.stdout = outputTo(process.stdout);
    this.stderr = outputTo(process.stderr);
    this.progress = new Progress(this.stderr);
  }

  project(): Project {
    return loadProject(this.folder, this.env);
  }

  profile(flag: string | undefined): string | undefined {
    return flag ?? (this.env.CHECKPOINT_PROFILE || undefined);
  }

  /** Prints the command's one answer, as JSON or for people. */
  answer(document: object, render: (style: Style) => string): void {
    this.progress.stop();
    this.github?.closeFences();
    const style = { ...this.stdout.style, now: Date.now() };
    this.stdout.write(this.isJson ? renderJson(document) : render(style));
  }

  warn(message: string): void {
    this.progress.erase();
    this.stderr.line(`${this.stderr.style.yellow("warning")}: ${printable(message)}`);
  }
}
