/** What, besides a signal, can end a run. Each is the reason of an abort, and follows "interrupted by". */
export const STOP_CAUSES = {
  cancel: "run --cancel",
  "give-way": "another run",
  edit: "an edit",
} as const;

/** The signal or cause that an abort's reason names. A library's caller may give any other reason. */
export function stopCauseOf(reason: unknown): string | undefined {
  if (typeof reason !== "string") return undefined;
  const isCause = Object.values<string>(STOP_CAUSES).includes(reason);
  return isCause || /^SIG[A-Z0-9]+$/.test(reason) ? reason : undefined;
}
