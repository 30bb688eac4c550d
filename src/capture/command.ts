import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  openSync,
  readSync,
  statSync,
} from "node:fs";
import { resolve } from "node:path";
import { findExecutable, isWindows, searchPath } from "../platform/index.ts";
import { isAbsent, messageOf, systemCode } from "../support/errors.ts";
import { READ_WITHOUT_WAITING } from "../support/files.ts";
import { systemPath } from "../support/raw-names.ts";

export interface Command {
  readonly argv: readonly string[];
  readonly cwd: string;
  /** The child's whole environment: nothing is added to it. */
  readonly env: NodeJS.ProcessEnv;
}

export interface NotStarted {
  readonly kind: "not-started";
  readonly cause: string;
}

const HEADER_BYTES = 512;
const INTERPRETER = /^#![ \t]*([^ \t\n]+)/;

/** Finds the program beforehand, because a failed start says ENOENT for three different faults. */
export function locateProgram(command: Command): { kind: "found"; file: string } | NotStarted {
  const { argv, cwd, env } = command;
  const [name = ""] = argv;
  if (argv.some((argument) => argument.includes("\0"))) {
    return notStarted("an argument holds a NUL character");
  }
  const folderFault = checkFolder(cwd);
  if (folderFault) return notStarted(folderFault);

  const file = findExecutable(name, cwd, env);
  if (!file) return notStarted(explainAbsence(name, command));
  const scriptFault = isWindows ? undefined : checkScript(file, cwd);
  return scriptFault ? notStarted(`"${name}" ${scriptFault}`) : { kind: "found", file };
}

/** Explains a start that the system refused although `locateProgram` saw nothing wrong. */
export function explainRefusal(name: string, error: unknown): NotStarted {
  switch (systemCode(error)) {
    case "ENOENT":
      return notStarted(`the interpreter or loader that "${name}" needs was not found`);
    case "EACCES":
    case "EPERM":
      return notStarted(`no permission to execute "${name}" or its interpreter`);
    case "E2BIG":
      return notStarted(`the arguments and environment of "${name}" are too long for the system`);
    default:
      return notStarted(`the system refused to start "${name}": ${messageOf(error)}`);
  }
}

function notStarted(cause: string): NotStarted {
  return { kind: "not-started", cause };
}

function checkFolder(cwd: string): string | undefined {
  try {
    if (!statSync(cwd).isDirectory()) return `the working folder ${cwd} is not a folder`;
    accessSync(cwd, constants.X_OK);
    return undefined;
  } catch (error) {
    if (isAbsent(error)) return `the working folder ${cwd} does not exist`;
    return `no permission to enter the working folder ${cwd}`;
  }
}

function explainAbsence(name: string, { cwd, env }: Command): string {
  const isPath = /[\\/]/.test(name);
  const present = searchPath(name, cwd, env).filter((path) => existsSync(path));
  const file = present.find((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  if (file) return `no permission to execute ${file}; make it executable with chmod +x`;
  if (isPath && present.length > 0) return `"${name}" is not a file`;

  const missing = `the command "${name}" was not found ${isPath ? `from ${cwd}` : "on PATH"}`;
  if (/\s/.test(name)) return `${missing}; there is no shell, so give each argument separately`;
  if (!isPath && findExecutable(`./${name}`, cwd, env)) return `${missing}; try "./${name}"`;
  return missing;
}

/** Left alone, the system hands a text file with no `#!` to a shell, and an empty one passes. */
function checkScript(file: string, cwd: string): string | undefined {
  const header = readHeader(file);
  if (header === undefined) return undefined;
  if (header.startsWith("\uFEFF#!")) return "has a byte order mark before its #! line; remove it";

  const interpreter = INTERPRETER.exec(header)?.[1];
  if (interpreter === undefined) {
    const isBinary = header.includes("\0");
    return isBinary ? undefined : "has no #! line; add one, or put its interpreter first in argv";
  }
  if (existsSync(resolve(cwd, interpreter))) return undefined;
  if (interpreter.endsWith("\r")) return "has a CRLF after its interpreter's name; save it with LF";
  return `needs the interpreter ${interpreter}, which was not found`;
}

/** What a script's `#!` line names. */
export function interpreterOf(file: string): string | undefined {
  return INTERPRETER.exec(readHeader(file) ?? "")?.[1];
}

/** Undefined if the file cannot be read, which need not stop it from being executed. */
function readHeader(file: string): string | undefined {
  let fd: number | undefined;
  try {
    fd = openSync(systemPath(file), READ_WITHOUT_WAITING);
    const header = Buffer.alloc(HEADER_BYTES);
    return header.toString("utf8", 0, readSync(fd, header));
  } catch {
    return undefined;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
