import type * as z from "zod";
import { CheckpointError } from "../support/errors.ts";
import { shorten } from "../support/text.ts";

/** Checks what another program passed to `operation`. A mistyped key must not go unnoticed. */
export function checkedArguments<T>(schema: z.ZodType<T>, given: unknown, operation: string): T {
  const { success, data, error } = schema.safeParse(given, { jitless: true });
  if (success) return data;
  const mistakes = error.issues
    .slice(0, 3)
    .map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message));
  const message = `Bad arguments for ${operation}. ${shorten(mistakes.join("; "), 500)}.`;
  throw new CheckpointError("usage", message);
}
