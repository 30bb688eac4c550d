import { messageOf, systemCode } from "./errors.ts";

/** Why a write failed, as a clause, and what mends it, as the start of a sentence. */
export function diagnoseWrite(error: unknown): { cause: string; cure: string } {
  switch (systemCode(error)) {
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
      return { cause: messageOf(error), cure: "Check the folder and its disk" };
  }
}
