import { errorDocument, renderJson } from "../render/json.ts";
import { printable } from "../render/text.ts";
import { codeOf, messageOf } from "../support/errors.ts";
import type { Context } from "./context.ts";
import { BAD_INPUT } from "./exit-code.ts";

/** Prints a failure, as JSON or for people, and returns its exit code. */
export function reportError(error: unknown, context: Context): number {
  context.progress.stop();
  context.github?.closeFences();
  const message = messageOf(error);
  if (context.isJson) context.stdout.write(renderJson(errorDocument(error)));
  else
    context.stderr.line(
      `${context.stderr.style.red("error")}: ${message.split("\n  ").map(printable).join("\n  ")}`,
    );
  if (codeOf(error) === "internal-error" && error instanceof Error)
    context.stderr.line(`This is a bug in checkpoint:\n${error.stack}`);
  return BAD_INPUT;
}
