import type { TaskFile } from "../../registry/keys.ts";
import type { Folder } from "./project-files.ts";

/** Something that a tool writes into the project. */
export interface GeneratedPath {
  /** A glob, relative to the check's folder. A folder's ends in "/". */
  pattern: string;
  /** For a name that sources may have too: whether the files now there are the tool's. */
  isGenerated?: (files: string[]) => boolean;
  /** A folder that usually holds sources too, or will. */
  isShared?: boolean;
  /** What later checks use, rather than a cache or a report. */
  isProduct?: boolean;
}

/** What is known about a program that a script or a recipe starts. */
export interface Program {
  command: RegExp;
  /** The variables that can narrow what it runs. */
  env?: string[];
  setEnv?: Record<string, string>;
  generated?: GeneratedPath[];
  /** Set if its output can be counted, unless a flag or one of the `settings` matches `unless`. */
  counts?: { unless?: RegExp; settings?: RegExp; expect?: TaskFile["expect"] };
}

/** Its paths are relative to the root. */
export type Definition = Omit<TaskFile, "cwd" | "needs">;

/** A check that could be registered. */
export interface Candidate {
  name: string;
  /** Tells it from another tool's check of that name, as in `cargo:test`. */
  tool: string;
  folder: Folder;
  /** The file in the folder that it was found in. */
  source: string;
  definition: Definition;
  needs: Candidate[];
  generated: GeneratedPath[];
  /** It creates a file that is an input of the others, and so goes first. */
  prepares?: boolean;
}

/** What looked like a check, and is not registered. */
export interface Skipped {
  name: string;
  source: string;
  reason: string;
}

export interface Discovery {
  candidates: Candidate[];
  skipped: Skipped[];
  warnings: string[];
}

export function discovered(candidates: Candidate[] = [], warnings: string[] = []): Discovery {
  return { candidates, skipped: [], warnings };
}

export function merged(discoveries: Discovery[]): Discovery {
  return {
    candidates: discoveries.flatMap(({ candidates }) => candidates),
    skipped: discoveries.flatMap(({ skipped }) => skipped),
    warnings: discoveries.flatMap(({ warnings }) => warnings),
  };
}

/** Long enough for a cold cache. It is there to end a hang, and to be seen and changed. */
export const TIMEOUT = { script: "10m", compiled: "30m" };

export const SOME_TESTS = { minTests: 1 };
