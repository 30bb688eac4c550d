import type { Task } from "../../registry/types.ts";
import type { RootPath } from "../../support/paths.ts";
import type { Matches } from "./matches.ts";
import type { PatternKey } from "./types.ts";

/** One entry under examination, and what is around it. */
export interface Subject {
  key: PatternKey;
  entry: string;
  /** The entry without its `!`. */
  pattern: string;
  /** "!" or "". */
  sign: string;
  /** Every entry of its key. */
  list: readonly string[];
  /** Undefined for the registry's `exclude`. */
  task: Task | undefined;
  matches: Matches;
  /** Whether it is meant to add inputs. */
  addsInputs: boolean;
  /** Whether it adds inputs, and matches nothing. */
  isDead: boolean;
  isInput(path: RootPath): boolean;
  /** Whether it is no input, though no `!`, `exclude` or `outputs` says so. */
  isOverlooked(path: RootPath): boolean;
}
