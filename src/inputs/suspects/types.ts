import type { ReportKey } from "../../registry/types.ts";

export type PatternKey =
  "files" | "optionalFiles" | "outputs" | "allowRewrite" | "exclude" | `expect.${ReportKey}`;

/** Entries, by the registry key that they belong in. */
export type Entries = { [Key in PatternKey | "env"]?: string[] };

/** A way of writing patterns that other tools have, and the registry has not. */
export type Habit =
  | "padding"
  | "pathspec"
  | "placeholder"
  | "regular-expression"
  | "escape"
  | "extglob"
  | "character-class"
  | "space-in-braces"
  | "malformed-braces"
  | "partial-globstar"
  | "three-dots";

export type Suspicion =
  | { kind: "habit"; habits: Habit[] }
  | { kind: "several-in-one" | "variable" | "named-input" | "negates-nothing" }
  /** `paths` are the files that the entry misses, or wrongly takes. */
  | {
      kind: "top-level-only" | "relative-to-cwd" | "case" | "negated" | "ignored" | "hides-sources";
      paths: string[];
    };

export interface Diagnosis {
  suspicion: Suspicion;
  /** What should stand in the entry's place. It includes the entry, if that is to stay. */
  replacement: Entries;
}

/** An entry that does not do what it seems to. */
export interface SuspectPattern extends Diagnosis {
  /** Null for the registry's `exclude`. */
  task: string | null;
  key: PatternKey;
  entry: string;
}
