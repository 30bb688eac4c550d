import type { Invocation } from "./invocation.ts";

/** With an IPC channel, these make checkpoint a supervisor. `run` has a bundle that loads quickly. */
export const SUPERVISOR_ARGUMENTS = ["run", "--as-supervisor"] as const;

/** The check's stdout and stderr. The supervisor's own lead nowhere, so that it adds nothing to a log. */
export const OUTPUT_DESCRIPTOR = 3;

export interface SupervisorRequest extends Invocation {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
}

export type SupervisorMessage =
  | { readonly kind: "started" }
  | { readonly kind: "refused"; readonly code: string | undefined; readonly message: string }
  | { readonly kind: "exited"; readonly exitCode: number | null; readonly signal: string | null };

export function isSupervisor(args: readonly string[]): boolean {
  return process.send !== undefined && args.join(" ") === SUPERVISOR_ARGUMENTS.join(" ");
}
