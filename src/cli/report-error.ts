import { errorDocument, renderJson } from "../render/json.ts";
import { errorLines } from "../render/text.ts";
import { codeOf, messageOf } from "../support/errors.ts";
import { diagnoseWrite, namedIfDiskFailure } from "../support/write-errors.ts";
import type { Context } from "./context.ts";
import { BAD_INPUT } from "./exit-code.ts";
import { Interrupted } from "./signals.ts";

/** Prints a failure, as JSON or for people, and returns its exit code. */
export function reportError(thrown: unknown, context: Context): number {
  if (thrown instanceof Interrupted) return thrown.exitCode;
  const error = namedIfDiskFailure(thrown);
  context.progress.stop();
  context.github?.closeFences();
  if (context.isJson) context.stdout.write(renderJson(errorDocument(error)));
  else printError(messageOf(error), context);
  if (codeOf(error) === "internal-error" && error instanceof Error) {
    context.stderr.line(`This is a bug in checkpoint:\n${error.stack}`);
  }
  return BAD_INPUT;
}

/** Returns whether any output was lost. If it was standard error, there is nowhere to say so. */
export function reportLostOutput(context: Context): boolean {
  const { stdout, stderr } = context;
  if (stdout.failure !== undefined) {
    const { cause, cure } = diagnoseWrite(stdout.failure);
    printError(`The output is incomplete: ${cause}. ${cure}, or send it elsewhere.`, context);
  }
  return (stdout.failure ?? stderr.failure) !== undefined;
}

function printError(message: string, { stderr }: Context): void {
  stderr.line(`${stderr.style.red("error")}: ${errorLines(message).join("\n")}`);
}
