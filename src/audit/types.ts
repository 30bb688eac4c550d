import type { FileKind } from "../inputs/file-kinds.ts";
import type { RunOptions, RunRefusal } from "../run/types.ts";
import type { NextFields } from "../status/next-step.ts";
import type { Reason } from "../store/record.ts";

export interface AuditOptions
  extends Pick<RunOptions, "timeoutMs" | "signal" | "killSignal" | "onEvent"> {
  /** Edit the registry to fit what was read, or only work that edit out. */
  apply?: "write" | "dry-run" | undefined;
  /** Called when a task's check has ended, or was refused. */
  onAudited?(report: AuditReport): void;
}

/** The task keys that can account for a read. */
export const FIX_KEYS = ["files", "optionalFiles", "outputs", "needs"] as const;
export type FixKey = (typeof FIX_KEYS)[number];

export interface Fix {
  key: FixKey;
  entry: string;
}

export interface UndeclaredRead {
  path: string;
  ignored: boolean;
  /** Null where no entry can cover it, as for an ignored link that leads out of the project. */
  fix: Fix | null;
}

/** Reads that need no entry. Later releases may add kinds. */
export interface OtherReads {
  kind:
    | "made"
    | "outputs"
    | "prerequisite-outputs"
    | "dependencies"
    | "cache"
    | "git"
    | "checkpoint";
  /** The folder or the prerequisite, for the kinds that have one. */
  name: string | null;
  count: number;
}

export interface Coverage {
  /** How many of the files that were read are inputs. */
  declaredCount: number;
  undeclared: UndeclaredRead[];
  /** The entries to add to the task. */
  add: Partial<Record<FixKey, string[]>>;
  otherReads: OtherReads[];
}

export interface AuditReport extends Coverage, NextFields {
  version: 1;
  /** The check ran to a pass, and read nothing that is still undeclared. No edit was refused. */
  ok: boolean;
  root: string;
  task: string;
  /** Why the check did not start. */
  refusal: RunRefusal | null;
  /** Why the check did not pass, and so may have read less than it usually does. */
  reasons: Reason[];
  /** Servers that it used and processes that outlived it, which may have read files unseen. */
  daemons: string[];
  /** Null without `--apply`. */
  edit: AuditEdit | null;
}

/** What `audit --all` answers. */
export interface AuditAllReport {
  version: 1;
  ok: boolean;
  root: string;
  audits: AuditReport[];
  /** Manual and disabled tasks, and those that an interruption came before. */
  skipped: string[];
}

export interface AuditEdit {
  /** Whether the registry was changed. */
  applied: boolean;
  /** Why the trace is not trusted, so that nothing was worked out. */
  refusal: EditRefusal | null;
  /** The new entries, exclusions included. */
  add: Coverage["add"];
  leftOut: LeftOutGroup[];
  kept: KeptGroup[];
}

export interface EditRefusal {
  code: "inconclusive" | "daemon" | "incremental";
  message: string;
}

export interface FileGroup {
  kind: FileKind | "tests";
  /** For `tests`, the package's folder. */
  package: string | null;
}

export interface LeftOutGroup extends FileGroup {
  entries: string[];
  /** How many input files it had. */
  count: number;
}

export interface KeptGroup extends FileGroup {
  reason: string;
}
