import { commandLine } from "../../support/text.ts";

/** The words that tell one of our commands from any other in a settings file or script. */
export function isOurCommand(command: string, words: string): boolean {
  const call = command.replace(/^sh -c '[^']*' /, "");
  return call === `checkpoint ${words}` || call.startsWith(`checkpoint ${words} -`);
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
