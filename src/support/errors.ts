export type ErrorCode =
  | "usage"
  | "no-registry"
  | "invalid-registry"
  | "unknown-task"
  | "unknown-profile"
  | "unknown-run"
  | "extra-arguments"
  | "outside-root"
  | "task-exists"
  | "task-needed"
  | "no-guide"
  | "no-log"
  | "invalid-state"
  | "newer-state"
  | "foreign-data"
  | "locked"
  | "write-failed"
  | "git-failed"
  | "unknown-revision"
  | "missing-program"
  | "signing-failed"
  | "invalid-settings"
  | "detach-failed"
  | "audit-failed";

/** A failure that the user can mend. Its message says what is wrong, where, and what to do. */
export class CheckpointError extends Error {
  override readonly name = "CheckpointError";
  /** Later releases may add codes. */
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** The `ENOENT`-style code of a failed system call. */
export function systemCode(error: unknown): string | undefined {
  const hasCode = error instanceof Error && "code" in error && typeof error.code === "string";
  return hasCode && !(error instanceof CheckpointError) ? String(error.code) : undefined;
}

/** The code under which any failure is reported. An `internal-error` is a bug of ours. */
export function codeOf(error: unknown): ErrorCode | "system-error" | "internal-error" {
  if (error instanceof CheckpointError) return error.code;
  return systemCode(error) === undefined ? "internal-error" : "system-error";
}

export function isAbsent(error: unknown): boolean {
  const code = systemCode(error);
  return code === "ENOENT" || code === "ENOTDIR";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const SYSTEM_CAUSES: Record<string, string> = {
  EACCES: "permission denied",
  EPERM: "permission denied",
  ELOOP: "it is a symbolic link",
  EISDIR: "it is a folder",
  ENOSPC: "the disk is full",
  EDQUOT: "your disk quota is used up",
  EROFS: "the file system is read-only",
  ENAMETOOLONG: "its path is too long",
};

/** Why a file could not be used, without the absolute path that Node puts in its messages. */
export function causeOf(error: unknown): string {
  const code = systemCode(error);
  return code === undefined ? messageOf(error) : (SYSTEM_CAUSES[code] ?? code);
}
