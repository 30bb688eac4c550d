import type { RunOptions, RunRefusal } from "../run/types.ts";
import type { NextFields } from "../status/next-step.ts";
import type { Reason } from "../store/record.ts";

export type AuditOptions = Pick<RunOptions, "timeoutMs" | "signal" | "killSignal" | "onEvent">;

/** The task keys that can account for a read. */
export type FixKey = "files" | "optionalFiles" | "outputs" | "needs";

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
  /** The check ran to a pass, and read nothing undeclared. */
  ok: boolean;
  root: string;
  task: string;
  /** Why the check did not start. */
  refusal: RunRefusal | null;
  /** Why the check did not pass, and so may have read less than it usually does. */
  reasons: Reason[];
}
