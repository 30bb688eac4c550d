import { commandLine } from "../../support/text.ts";

/** Words, plain or quoted, and no operator that would start another command. */
const ONLY_ARGUMENTS = /^( (?:[^;&|<>`$'"\\\n]|'[^']*'|"[^"`$]*"|\\.)*)?$/;

/** Whether a command is `checkpoint <words>`, launched or plain, and does nothing else. */
export function isOurCommand(command: string, words: string): boolean {
  const [call, ours] = [command.replace(/^sh -c '[^']*' /, ""), `checkpoint ${words}`];
  return call.startsWith(ours) && ONLY_ARGUMENTS.test(call.slice(ours.length));
}

export interface Launch {
  /** Shell words for the folders from which to look upwards for an installed copy. */
  searchFrom: string[];
  /** Shell code without single quotes, for when it is missing or fails. */
  otherwise: string;
  /** What follows `checkpoint`. */
  args: string[];
}

/**
 * A command that anyone can run, from any folder: it takes the nearest installed copy, or else
 * the one on PATH. It holds no path of this machine, and leaves out npx, which would download
 * somebody else's package.
 */
export function launcherFor({ searchFrom, otherwise, args }: Launch): string {
  const script = [
    `for d in ${searchFrom.join(" ")}; do while :; do c=$d/node_modules/.bin/checkpoint`,
    `[ -x "$c" ] && break 2; c=checkpoint; [ "$d" = "\${d%/*}" ] && break; d=\${d%/*}; done; done`,
    `"$c" "$@" || ${otherwise}`,
  ].join("; ");
  return `sh -c '${script}' ${commandLine(["checkpoint", ...args])}`;
}
