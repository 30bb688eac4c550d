import { existsSync, mkdirSync, rmdirSync } from "node:fs";
import { dirname } from "node:path";
import { CheckpointError, messageOf, systemCode } from "./errors.ts";

/** What only a write can meet, whichever call made it. */
const DISK_CODES = new Set(["ENOSPC", "EDQUOT", "EFBIG", "EROFS"]);

export interface Diagnosis {
  /** Why the write failed, as a clause. */
  cause: string;
  /** What mends it, as the start of a sentence. */
  cure: string;
}

export function diagnoseWrite(error: unknown): Diagnosis {
  return (
    diagnoseCode(trueCode(error)) ?? {
      cause: messageOf(error),
      cure: "Check the folder and its disk",
    }
  );
}

/** A full or read-only disk in plain words, for a write whose caller has no message of its own. */
export function namedIfDiskFailure(error: unknown): unknown {
  // A file watcher says ENOSPC when the system's limit on watches is reached.
  const { syscall, path = "a file" } = Object(error) as NodeJS.ErrnoException;
  if (syscall === "watch" || !DISK_CODES.has(trueCode(error) ?? "")) return error;
  const { cause, cure } = diagnoseWrite(error);
  const message = `Cannot write ${path}: ${cause}. ${cure}, then try again.`;
  return new CheckpointError("write-failed", message, { cause: error });
}

export function diagnoseCode(code: string | undefined): Diagnosis | undefined {
  switch (code) {
    case "ENOSPC":
      return { cause: "the disk is full", cure: "Free some space" };
    case "EDQUOT":
      return { cause: "your disk quota is used up", cure: "Free some space" };
    case "EFBIG":
      return { cause: "the file is larger than the system allows", cure: "Raise `ulimit -f`" };
    case "EROFS":
      return { cause: "the file system is read-only", cure: "Move to a writable checkout" };
    case "EACCES":
    case "EPERM":
      return { cause: "permission was denied", cure: "Make it and its folder writable" };
    case "EISDIR":
      return { cause: "a folder has that name", cure: "Move the folder away" };
    case "EEXIST":
    case "ENOTDIR":
      return { cause: "a file stands where a folder is needed", cure: "Move that file away" };
    default:
      return undefined;
  }
}

/**
 * Node's recursive `mkdir` says ENOENT on a disk that is full or read-only. Making only the first
 * missing folder gives the system's own answer.
 */
function trueCode(error: unknown): string | undefined {
  const code = systemCode(error);
  const { syscall, path } = Object(error) as NodeJS.ErrnoException;
  if (code !== "ENOENT" || syscall !== "mkdir" || path === undefined) return code;
  let missing = path;
  while (dirname(missing) !== missing && !existsSync(dirname(missing))) missing = dirname(missing);
  try {
    mkdirSync(missing);
    rmdirSync(missing);
    return code;
  } catch (again) {
    return systemCode(again);
  }
}
