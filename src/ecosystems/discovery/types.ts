import type { TaskFile } from "../../registry/keys.ts";
import type { Command } from "../shell/parse.ts";
import type { Folder } from "./project-files.ts";

/** What is known of one language or build tool. Every part is optional. */
export interface Ecosystem {
  /** The names of the files that make a folder a project. */
  manifest?: RegExp;
  programs?: Program[];
  /** The commands in a folder that may be checks. */
  propose?(folder: Folder, context: Context): Found;
  /** What the command runs, if it starts a script, a make target or the like. */
  recipeOf?(words: string[], folder: Folder): Recipe | undefined;
  /** The command behind a launcher such as `npx`. */
  unwrap?(words: string[]): string[] | undefined;
  /** Fills in what depends on the other candidates, such as `needs`. */
  link?(candidates: Candidate[], context: Context): void;
}

export interface Context {
  /** Give each workspace package its own checks. */
  workspaces: boolean;
  /** Everything that CI's jobs run, directly or through recipes. */
  ciCalls: Call[];
}

/** In the order in which tasks run: the others may use what a build writes. */
export const ROLES = ["build", "format", "lint", "types", "other", "test"] as const;
export type Role = (typeof ROLES)[number];

/** A program that a command may start. */
export interface Program {
  command: RegExp;
  when?(call: Call): boolean;
  /** Absent for an entry that only adds facts. `setup` installs or prints, and is never a task. */
  role?: Role | "setup";
  /** Its task's name, if not its role. Programs of one ecosystem that share it do the same job. */
  name?: string;
  /** Flags that do not change what it checks, such as `--verbose`. */
  ignoredFlags?: RegExp;
  /** Flags with which it checks all the same and more, such as `-race`. */
  stricterFlags?: RegExp;
  /** Flags that each choose one part of what it checks without any, such as `--lib`. */
  partFlags?: string[];
  /** Why it cannot be part of a task here. */
  obstacle?(call: Call, isInRecipe: boolean): string | undefined;
  /** How to start it as a task of its own. */
  argv?(call: Call): string[];
  isInstalled?(call: Call): boolean;
  /** What shows that it ran tests, if that can be read. */
  floor?(call: Call, isInRecipe: boolean): TaskFile["expect"];
  facts?: Facts | ((call: Call, isInRecipe: boolean) => Facts);
}

/** What a task must declare in order to run a program. Paths are relative to the program's folder. */
export interface Facts {
  /** The variables that can narrow what it runs. */
  env?: string[];
  setEnv?: Record<string, string>;
  forbid?: string[];
  generated?: GeneratedPath[];
  allowRewrite?: string[];
  rebuild?: TaskFile["rebuild"];
  /** It compiles, and so gets the longer timeout. */
  isSlow?: boolean;
}

/** Commands that are started by one name: a package script, a make target, a tox environment. */
export interface Recipe {
  /** Absent where one command starts several, as `run-s lint test` does. */
  name?: string;
  commands: Command[];
  /** Where its name would mislead, as that of a `test` that only links the program `test` does. */
  role?: Role | undefined;
  /** How to start it as a task of its own. */
  argv?: string[];
  /** Its commands cannot be run one by one: it gives them variables, an order or other files. */
  isIndivisible?: boolean;
  /** It runs a script in each of several workspace packages. */
  isFanOut?: boolean;
  /** Why it cannot be a task, though its commands may be. */
  obstacle?: string | undefined;
  /** As likely to prepare CI's machine as to check anything, so that being in CI is not enough. */
  mayPrepare?: boolean;
  /** It only stands for its commands, which are always registered in its place. */
  isWrapper?: boolean;
}

/** A command, and what is known of it. */
export interface Call {
  command: Command;
  folder: Folder;
  /** Without variables and launchers: `CI=1 npx jest` gives `jest`. */
  words: string[];
  line: string;
  variables: Record<string, string>;
  recipe: Recipe | undefined;
  /** The program that gives it a role. */
  program: (Program & { job: string }) | undefined;
  /** That one, and the entries that only add facts. */
  programs: Program[];
}

/** Something that a tool writes into the project. */
export interface GeneratedPath {
  /** A glob, relative to the tool's folder. A folder's ends in "/". */
  pattern: string;
  /** Where the tool writes, if that is not its own folder. */
  folder?: Folder;
  /** For a name that sources may have too: whether the files now there are the tool's. */
  isGenerated?: (files: string[]) => boolean;
  /** A folder that usually holds sources too, or will. */
  isShared?: boolean;
  /** What later checks use, rather than a cache or a report. */
  isProduct?: boolean;
  /** We chose this name, so it is for us to have git ignore it. */
  isOurs?: boolean;
}

/**
 * Why a command may be a check, the strongest reason first.
 * - `ci`: CI runs it.
 * - `named`: it has a check's usual name, such as `lint`.
 * - `guess`: it looks like one, such as `test:e2e`. It gives way where CI shows what the checks are.
 * - `default`: the ecosystem's usual command. It gives way to the project's own for the same job.
 * - `none`: it is only listed.
 */
export const ORIGINS = ["ci", "named", "guess", "default", "none"] as const;
export type Origin = (typeof ORIGINS)[number];

/** Its paths are relative to the root. */
export type Definition = Omit<TaskFile, "cwd" | "needs">;

/** A command that may be a check. */
export interface Proposal {
  /** By default, that of its recipe or program. */
  name?: string;
  command: Command;
  origin: Origin;
  /** The file that it was found in, from the root. */
  source: string;
  /** By default, what its name and its programs tell. */
  role?: Role;
  /** The variables that CI sets for it. */
  variables?: Record<string, string>;
  obstacle?: string | undefined;
  /** Set for a command that we composed, which is then registered as it stands. */
  own?: { role: Role; job?: string; definition?: Partial<Definition>; facts?: Facts };
  /** The script or target that it was taken out of. */
  partOf?: Candidate;
  needs?: Proposal[];
  /** It is registered only if a check needs it. */
  isPrerequisite?: boolean;
  /** It creates a file that is an input of the others, and so goes first. */
  prepares?: boolean;
}

/** A proposal that could be registered. */
export interface Candidate {
  proposal: Proposal;
  name: string;
  role: Role;
  folder: Folder;
  /** Its own command first, then all that it starts. */
  calls: [Call, ...Call[]];
  definition: Definition;
  needs: Candidate[];
  generated: (GeneratedPath & { folder: Folder })[];
  /** Files among its products that other tasks may remove, and that so are none of its outputs. */
  caches?: string[];
  /** Why it is not registered after all. */
  leftOut?: string | undefined;
}

/** What was seen, and is not registered. */
export interface Skipped {
  name: string;
  source: string;
  reason: string;
}

export interface Found {
  proposals?: Proposal[];
  skipped?: Skipped[];
  warnings?: string[];
}

export const SOME_TESTS = { minTests: 1 };
