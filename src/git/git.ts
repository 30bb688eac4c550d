import { setMaxListeners } from "node:events";
import { terminateTree } from "../platform/index.ts";
import { type ProgramResult, runProgram } from "../platform/program.ts";
import { CheckpointError } from "../support/errors.ts";
import { localWriteFailure } from "./write-failure.ts";

export interface GitOptions {
  cwd: string;
  input?: string | Uint8Array;
  /** Variables to set on top of ours, such as a private `GIT_INDEX_FILE`. */
  env?: NodeJS.ProcessEnv;
  /** Set when we move our own refs: a pre-push hook that calls `checkpoint push` would loop. */
  skipsHooks?: boolean;
  /** Ends git, with its filters and helpers. By default, the signal of `endingGitOn`. */
  signal?: AbortSignal | undefined;
}

let signalOfCommand: AbortSignal | undefined;

/** For a command that has the process to itself: once `signal` aborts, no git runs or starts. */
export async function endingGitOn<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  // Every git that is running listens, and Node warns of a leak at eleven.
  setMaxListeners(0, signal);
  signalOfCommand = signal;
  try {
    return await work();
  } finally {
    signalOfCommand = undefined;
  }
}

/**
 * What `git rev-parse --local-env-vars` lists, and what git adds for its hooks. GIT_CONFIG_COUNT
 * and GIT_CONFIG_PARAMETERS are not here: CI systems pass credentials and `safe.directory` in them.
 */
const LOCAL_VARIABLES = new Set([
  "GIT_ALTERNATE_OBJECT_DIRECTORIES",
  "GIT_COMMON_DIR",
  "GIT_CONFIG",
  "GIT_DIR",
  "GIT_GRAFT_FILE",
  "GIT_IMPLICIT_WORK_TREE",
  "GIT_INDEX_FILE",
  "GIT_INTERNAL_SUPER_PREFIX",
  "GIT_NO_REPLACE_OBJECTS",
  "GIT_OBJECT_DIRECTORY",
  "GIT_PREFIX",
  "GIT_REPLACE_REF_BASE",
  "GIT_SHALLOW_FILE",
  "GIT_WORK_TREE",
]);

/** Inside a git hook these point at one repository, whichever folder git is then run in. */
export function withoutGitLocals(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const kept = Object.fromEntries(
    Object.entries(env).filter(([name]) => !LOCAL_VARIABLES.has(name)),
  );
  // Git sets GIT_PREFIX for its hooks. There, these are the `-c` settings of that one git command.
  if (env.GIT_PREFIX !== undefined) delete kept.GIT_CONFIG_PARAMETERS;
  return kept;
}

function gitEnvironment(extra: NodeJS.ProcessEnv | undefined): NodeJS.ProcessEnv {
  return {
    ...withoutGitLocals(process.env),
    GIT_CONFIG_PARAMETERS: process.env.GIT_CONFIG_PARAMETERS,
    // A push sends the commit itself, and not what `git replace` shows in its place.
    GIT_NO_REPLACE_OBJECTS: "1",
    // Editors set these, and they reach hooks. They change what our paths mean, or make git fail.
    GIT_LITERAL_PATHSPECS: undefined,
    GIT_GLOB_PATHSPECS: undefined,
    GIT_NOGLOB_PATHSPECS: undefined,
    GIT_ICASE_PATHSPECS: undefined,
    GIT_OPTIONAL_LOCKS: "0",
    LC_ALL: "C",
    ...extra,
  };
}

/** Undefined if git cannot be started. Throws if a signal ends it. */
export function spawnGit(
  args: readonly string[],
  { cwd, input, env, skipsHooks, signal = signalOfCommand }: GitOptions,
): Promise<ProgramResult | undefined> {
  // A repository's fsmonitor setting names a program, and reading must not start one.
  const settings = ["-c", "core.fsmonitor=false"];
  if (skipsHooks) settings.push("-c", "core.hooksPath=/dev/null");
  const cancel = signal && { signal, end: terminateTree };
  return runProgram("git", [...settings, ...args], {
    cwd,
    input,
    env: gitEnvironment(env),
    cancel,
    errorCode: "git-failed",
  });
}

/** Git's output, or nothing if it is missing or fails. */
export async function askGit(
  args: readonly string[],
  options: GitOptions,
): Promise<Buffer | undefined> {
  const result = await spawnGit(args, options);
  return result?.exitCode === 0 ? result.stdout : undefined;
}

/** A short answer as text, or nothing if there is none. */
export async function askGitText(
  args: readonly string[],
  cwd: string,
): Promise<string | undefined> {
  return (await askGit(args, { cwd }))?.toString().trim() || undefined;
}

/** How git ended, for callers that read its failures. */
export async function tryGit(args: readonly string[], options: GitOptions): Promise<ProgramResult> {
  const result = await spawnGit(args, options);
  if (result) return result;
  throw new CheckpointError("missing-program", "This needs git. Install it and put it on PATH.");
}

/** A one-line answer as text. Throws if git fails. */
export async function gitText(args: readonly string[], options: GitOptions): Promise<string> {
  return (await git(args, options)).toString().trim();
}

/** Git's output, where the operation cannot go on without it. */
export async function git(args: readonly string[], options: GitOptions): Promise<Buffer> {
  const result = await tryGit(args, options);
  if (result.exitCode !== 0) {
    const command = args.find((arg, at) => arg !== "-c" && args[at - 1] !== "-c");
    const message = `git ${command} failed: ${complaintOf(result)}`;
    throw localWriteFailure(result.stderr) ?? new CheckpointError("git-failed", message);
  }
  return result.stdout;
}

/** On one line, as our messages are. Git's advice often ends in a command, which stays as it is. */
export function complaintOf({ stderr }: ProgramResult): string {
  const lines = stderr.split(/[\r\n]+/).map((line) => line.replace(/\s+/g, " ").trim());
  const sentences = lines.filter(Boolean);
  const ended = sentences.map((line, at) =>
    at === sentences.length - 1 || /[.:,;!?]$/.test(line) ? line : `${line}.`,
  );
  return ended.join(" ");
}
