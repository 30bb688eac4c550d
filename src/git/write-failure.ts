import { CheckpointError } from "../support/errors.ts";
import { type Diagnosis, diagnoseCode } from "../support/write-errors.ts";

/** Git gives only the text of a failed write. "Permission denied" alone is what SSH says too. */
const CODE_OF_TEXT: [RegExp, string][] = [
  [/No space left on device|Out of diskspace/, "ENOSPC"],
  [/quota exceeded/, "EDQUOT"],
  [/File too large/, "EFBIG"],
  [/Read-only file system/, "EROFS"],
  [/insufficient permission for adding|unable to create .*Permission denied/i, "EACCES"],
];

/** The failed write that git's standard error tells of, if it tells of one. */
export function diagnoseGitWrite(stderr: string): Diagnosis | undefined {
  return diagnoseCode(CODE_OF_TEXT.find(([text]) => text.test(stderr))?.[1]);
}

/** The error for a write that failed on this machine. What a remote says has a prefix. */
export function localWriteFailure(stderr: string): CheckpointError | undefined {
  const line = stderr
    .split("\n")
    .find((each) => !each.startsWith("remote:") && diagnoseGitWrite(each));
  const diagnosis = diagnoseGitWrite(line ?? "");
  if (!diagnosis) return undefined;
  const { cause, cure } = diagnosis;
  const message = `Git cannot write on this machine: ${cause}. ${cure}, then try again. Git says: ${line?.trim()}`;
  return new CheckpointError("write-failed", message);
}
