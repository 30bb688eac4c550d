import { executableOffPath } from "../../platform/own-program.ts";
import { commandLine } from "../../support/text.ts";

const LAUNCHER = /^(sh -c '[^']*'|node -e "[^"]*") /;
/** Words, plain or quoted, and no operator that would start another command. */
const ONLY_ARGUMENTS = /^( (?:[^;&|<>`$'"\\\n]|'[^']*'|"[^"`$]*"|\\.)*)?$/;

/** Whether a command is `checkpoint <words>`, launched or plain, and does nothing else. */
export function isOurCommand(command: string, words: string): boolean {
  const call = command.replace(LAUNCHER, "");
  const ours = `checkpoint ${words}`;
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
 * Prints the nearest installed copy at or above a folder. It has no named variable, because Gemini
 * CLI replaces `$NAME` in its settings with the value from its own environment, quotes and all.
 */
const FIND_INSTALLED =
  'installed() { until [ -x "$1/node_modules/.bin/checkpoint" ]; do ' +
  `[ "$1" = "\${1%/*}" ] && return 1; set -- "\${1%/*}"; done; ` +
  'printf %s "$1/node_modules/.bin/checkpoint"; }';

/**
 * A command that anyone can run, from any folder: it takes the nearest installed copy, or else
 * the one on PATH. It leaves out npx, which would download somebody else's package. It holds a
 * path of this machine only for a single executable that would otherwise not be found.
 */
export function launcherFor({ searchFrom, otherwise, args }: Launch): string {
  const executable = executableOffPath();
  const searches = [
    ...(executable === undefined ? [] : [printIfPresent(executable)]),
    ...searchFrom.map((folder) => `installed ${folder}`),
    "echo checkpoint",
  ].join(" || ");
  const script = `${FIND_INSTALLED}; "$(${searches})" "$@" || ${otherwise}`;
  // A `$` is always inside single quotes here. Parting it from a name hides it from Gemini CLI.
  const words = commandLine(["checkpoint", ...args]).replace(/\$(?=[\w{])/g, () => "$''");
  return `sh -c '${script}' ${words}`;
}

/** In octal, a quote or a `$` in the path can neither end the script nor be expanded. */
function printIfPresent(path: string): string {
  const asOctal = (byte: string) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`;
  const format = Buffer.from(path)
    .toString("latin1")
    .replace(/[^\w./-]/g, asOctal);
  return `{ [ -x "$(printf "${format}")" ] && printf "${format}"; }`;
}
