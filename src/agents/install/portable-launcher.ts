/**
 * On Windows a host runs its hooks in PowerShell, cmd.exe or Git's bash, and the settings have one
 * command for all systems. What they read alike is words, and double quotes around plain text.
 */
import { executableOffPath } from "../../platform/own-program.ts";
import { isSingleExecutable } from "../../platform/single-executable.ts";
import { CheckpointError } from "../../support/errors.ts";

export interface PortableLaunch {
  /** A variable that names a second folder from which to look upwards for an installed copy. */
  alsoFrom: string | undefined;
  /** What to print when checkpoint is missing or fails. */
  otherwise: { json: object; stderr?: string };
  /** What follows `checkpoint`. */
  args: string[];
}

/** Not text inside double quotes, in one shell or another. PowerShell takes curly quotes too. */
const NOT_TEXT = /[$`%\\"“”„\p{Cc}]/u;

/** Like `launcherFor`, it takes the nearest installed copy, or else the one on PATH. */
export function portableLauncherFor({ alsoFrom, otherwise, args }: PortableLaunch): string {
  const words = ["checkpoint", ...args].map(quoted).join(" ");
  if (!isSingleExecutable) return `node -e "${scriptFor(alsoFrom, otherwise)}" ${words}`;
  // Its users need not have Node.js, and no spelling of a path suits every shell.
  if (executableOffPath() === undefined) return words;
  const message =
    "Hooks that work on Windows call checkpoint by its name. Put this executable on PATH as checkpoint, and install again.";
  throw new CheckpointError("usage", message);
}

function scriptFor(
  alsoFrom: string | undefined,
  { json, stderr }: PortableLaunch["otherwise"],
): string {
  const second = alsoFrom ? ` || installed(path.resolve(process.env.${alsoFrom} || '.'))` : "";
  return [
    "const path = require('path'), { spawnSync } = require('child_process');",
    "const args = process.argv.slice(2);",
    "function installed(folder) {",
    "const file = path.join(folder, 'node_modules/checkpoint-runner/dist/checkpoint.cjs');",
    "if (require('fs').existsSync(file)) return file;",
    "if (path.dirname(folder) !== folder) return installed(path.dirname(folder)); }",
    `const copy = installed(process.cwd())${second};`,
    // Or cmd.exe would take a checkpoint.cmd of the project's before the one on PATH.
    "process.env.NoDefaultCurrentDirectoryInExePath = '1';",
    "const { status } = copy",
    "? spawnSync(process.execPath, [copy, ...args], { stdio: 'inherit' })",
    ": spawnSync('checkpoint ' + args.map((word) => JSON.stringify(word)).join(' '), { stdio: 'inherit', shell: true });",
    `if (status !== 0) console.log(JSON.stringify(${literalOf(json)}));`,
    ...(stderr === undefined ? [] : [`if (status !== 0) console.error(${literalOf(stderr)});`]),
  ].join(" ");
}

/** For our own wording, which holds no quote of either kind. */
function literalOf(value: unknown): string {
  return JSON.stringify(value).replaceAll('"', "'");
}

function quoted(word: string): string {
  const [character] = NOT_TEXT.exec(word) ?? [];
  if (character === undefined) return /^[\w=/-]+$/.test(word) ? word : `"${word}"`;
  const message =
    `A hook that works on Windows cannot hold the ${JSON.stringify(character)} in ${JSON.stringify(word)}: ` +
    "its shells do not all read that as text. In a glob, put ? in its place, and / between folders.";
  throw new CheckpointError("usage", message);
}
