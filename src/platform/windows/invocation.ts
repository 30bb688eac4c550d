import { dirname, join, win32 } from "node:path";
import { textAt } from "../../support/optional-files.ts";
import { shorten } from "../../support/text.ts";
import { findExecutable } from "../executable.ts";
import { windowsProgram } from "../system.ts";

/** What Windows itself can start: an executable, and its arguments. */
export interface Invocation {
  readonly file: string;
  readonly args: readonly string[];
  /** The arguments are quoted already. */
  readonly isVerbatim: boolean;
}

/** `problem` continues a sentence that begins with the program's name. */
type Plan = Invocation | { readonly problem: string };

interface Place {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
}

const EXECUTABLE = /\.(exe|com)$/i;
const BATCH_FILE = /\.(cmd|bat)$/i;
/** The last line of what npm writes into `node_modules\.bin`, for a script that needs only node. */
const NPM_SHIM = /SET "_prog=node"[\s\S]*"%_prog%" +"%dp0%\\([^"%]+)" %\*\s*$/;

/** How to start `file` so that it gets exactly these arguments. */
export function invocationOf(file: string, args: readonly string[], place: Place): Plan {
  if (EXECUTABLE.test(file)) return { file, args, isVerbatim: false };
  const text = textAt(file) ?? "";
  return BATCH_FILE.test(file)
    ? ofBatch(file, text, args, place)
    : ofScript(file, text, args, place);
}

/** Left to Windows, a script opens in the program for its extension, and an editor exits 0. */
function ofScript(file: string, text: string, args: readonly string[], place: Place): Plan {
  const words = /^#!(.*)/.exec(text)?.[1]?.trim().split(/\s+/) ?? [];
  const isThroughEnv = win32.basename(words[0] ?? "") === "env";
  const [path, ...options] = isThroughEnv ? words.slice(words[1] === "-S" ? 2 : 1) : words;
  if (!path) return { problem: "has no #! line; add one, or put its interpreter first in argv" };

  const name = win32.basename(path);
  const interpreter = findExecutable(name, place.cwd, place.env) ?? "";
  if (!EXECUTABLE.test(interpreter) && !BATCH_FILE.test(interpreter)) {
    return { problem: `needs the interpreter ${name}, which was not found on PATH` };
  }
  return invocationOf(interpreter, [...options, file, ...args], place);
}

function ofBatch(file: string, text: string, args: readonly string[], place: Place): Plan {
  const altered = alteredBy(text);
  const unsafe = [file, ...args].find((word) => altered.test(word));
  // There cmd.exe only warns, and runs the batch file in C:\Windows.
  const isOnShare = place.cwd.startsWith("\\\\");
  if (unsafe === undefined && !isOnShare) {
    // No AutoRun commands and no `!NAME!`, whatever the registry says; /s drops the outer quotes.
    const line = `"${[`"${file}"`, ...args.map(quoted)].join(" ")}"`;
    const flags = ["/d", "/e:on", "/v:off", "/s", "/c"];
    return { file: windowsProgram("cmd.exe"), args: [...flags, line], isVerbatim: true };
  }

  const script = NPM_SHIM.exec(text)?.[1];
  const node = [join(dirname(file), "node.exe"), "node.exe"]
    .map((name) => findExecutable(name, place.cwd, place.env))
    .find(Boolean);
  if (script && node) {
    return { file: node, args: [join(dirname(file), script), ...args], isVerbatim: false };
  }
  if (unsafe === undefined) {
    return {
      problem: `is a batch file, which cannot start in ${place.cwd}; give that share a drive letter`,
    };
  }
  const [character, word] = [altered.exec(unsafe)?.[0], shorten(unsafe, 80)];
  return {
    problem:
      `is a batch file, and cmd.exe would not pass on the ${JSON.stringify(character)} in ` +
      `${JSON.stringify(word)} as text; start the program behind it, or leave that character out`,
  };
}

/**
 * The characters that quotes do not protect. A line break ends the command. No escape for `%`
 * survives a batch file that reads its arguments again, as `call` does, which also doubles `^`.
 */
function alteredBy(batchText: string): RegExp {
  const bang = /enabledelayedexpansion/i.test(batchText) ? "!" : "";
  const caret = /\bcall\b.*%[*~1-9]/i.test(batchText.replace(/%~dp0/gi, "")) ? "^" : "";
  return new RegExp(`[%\r\n${bang}${caret}]`);
}

/** A doubled quote keeps cmd.exe inside the quotation, where `&`, `|` and `>` are text. */
function quoted(word: string): string {
  // Batch files compare `%1` with plain words, and the quotes would be part of it.
  if (/^[\w@+./:-]+$/.test(word)) return word;
  // Programs halve the backslashes before a quote, the closing one included.
  const escaped = word.replace(/(?<!\\)\\+(?="|$)/g, "$&$&").replaceAll('"', '""');
  return `"${escaped}"`;
}
