import { join, sep } from "node:path";
import { storedFiles } from "../inputs/own-files.ts";
import type { ScanSubject } from "../inputs/scan.ts";
import { childEnvironment } from "../inputs/variables.ts";
import type { Task } from "../registry/types.ts";
import { plainText } from "../support/plain-text.ts";
import type { ExpectationChecker, Judgement } from "../test-results/types.ts";
import { type ChildOutcome, runChild } from "./child.ts";
import type { Folders } from "./expect/test-list-file.ts";
import { watchReports } from "./fresh-reports.ts";
import { type LogOutcome, openLog } from "./log-file.ts";
import { createMasker, maskText } from "./mask.ts";
import { OutputEnds } from "./output-ends.ts";
import { createPathRewriter, type ShownAs, withPathsShown } from "./path-rewriter.ts";
import { secretValues } from "./secrets.ts";

/** Where and how a command is started. */
export interface Workplace {
  root: string;
  argv: string[];
  env: NodeJS.ProcessEnv;
  /** For a clean copy, so that the paths in its output lead to the user's files. */
  shownAs?: ShownAs;
}

export interface ObserveRequest {
  /** By default, the project's own folder. */
  workplace?: Workplace | undefined;
  timeoutMs: number | undefined;
  stop: AbortSignal;
  kill: AbortSignal;
  /** Gets masked output. A returned promise holds the child back until it settles. */
  onOutput: (chunk: Buffer) => void | Promise<void>;
}

export interface CaptureRequest extends ObserveRequest {
  log: { path: string; copyPath: string };
}

export interface Observed {
  child: ChildOutcome;
  judgement: Judgement;
}

export interface Captured extends Observed {
  log: LogOutcome;
  /** Why it exited with an error, where no failing test says so. */
  errorLines: string[];
}

export const NOTHING_JUDGED: Judgement = { tests: null, failures: [], reports: [], unmet: [] };

/** Runs a task's command, and keeps its masked output in a log. */
export async function capture(
  subject: ScanSubject,
  task: Task,
  request: CaptureRequest,
): Promise<Captured> {
  const log = openLog({ ...request.log, maxBytes: subject.registry.maxLogBytes });
  const ends = new OutputEnds();
  const observed = await observe(subject, task, {
    ...request,
    onOutput(masked) {
      log.write(masked);
      ends.push(masked);
      return request.onOutput(masked);
    },
  }).catch(async (error: unknown) => {
    await log.close();
    throw error;
  });
  const written = await log.close();
  const errorLines = await errorLinesOf(observed, ends, subject.root, secretsOf(subject, task));
  return { ...observed, log: written, errorLines };
}

async function errorLinesOf(
  { child, judgement }: Observed,
  output: OutputEnds,
  root: string,
  secrets: string[],
): Promise<string[]> {
  if (child.kind !== "exited" || child.exitCode === 0 || judgement.hasFailingTest) return [];
  const { errorLinesIn } = await import("./error-lines.ts");
  // Masked once more, since a colour code may have split a secret.
  const lines = errorLinesIn(
    maskText(plainText(output.text()), secrets).replaceAll(root + sep, ""),
  );
  return lines.filter((line) => !judgement.failures.some(({ message }) => message.includes(line)));
}

/** Runs a task's command. Expectations see its true output; the caller sees it masked. */
export async function observe(
  subject: ScanSubject,
  task: Task,
  request: ObserveRequest,
): Promise<Observed> {
  const { root, argv, env, shownAs } = request.workplace ?? inProject(subject, task);
  const cwd = join(root, task.cwd);
  const secrets = secretsOf(subject, task);
  const masker = createMasker(secrets);
  const checker = await checkerFor(task, { cwd, root, projectRoot: subject.root });
  const scratch = root === subject.root ? join(root, subject.registry.evidence, ".local") : root;
  const freshReports = await watchReports(
    root,
    task.expect,
    storedFiles(subject.registry),
    scratch,
  );
  const pass = (masked: Buffer): void | Promise<void> =>
    masked.length > 0 ? request.onOutput(masked) : undefined;
  const take = (output: Buffer): void | Promise<void> => {
    checker?.write(output);
    return pass(masker.push(output));
  };
  const rewriter = shownAs && createPathRewriter(shownAs);

  const child = await runChild({
    ...request,
    argv,
    cwd,
    env,
    onOutput: (chunk) => take(rewriter?.push(chunk) ?? chunk),
  });
  // Not awaited: with the child gone there is nothing to hold back, and a stalled reader must not
  // keep the run from being recorded.
  if (rewriter) take(rewriter.end())?.catch(() => {});
  pass(masker.end())?.catch(() => {});

  const mask = (text: string): string => maskText(withPathsShown(text, shownAs), secrets);
  const isJudged = checker && child.kind === "exited";
  const judgement = isJudged ? await checker.judge(await freshReports(), mask) : NOTHING_JUDGED;
  const isUnstarted = child.kind === "not-started";
  return { child: isUnstarted ? { ...child, cause: mask(child.cause) } : child, judgement };
}

function inProject({ root, env }: ScanSubject, task: Task): Workplace {
  return { root, argv: task.argv, env: childEnvironment(root, task, env) };
}

/** Both the value that we inherit and the one that `setEnv` gives. */
export function secretsOf({ env, registry }: ScanSubject, task?: Task): string[] {
  return [env, task?.setEnv ?? {}].flatMap((variables) =>
    secretValues(variables, registry.secrets),
  );
}

async function checkerFor(
  { expect, argv, setEnv }: Task,
  folders: Folders,
): Promise<ExpectationChecker | undefined> {
  if (Object.keys(expect).length === 0) return undefined;
  const { createChecker } = await import("./expect/index.ts");
  return createChecker(expect, { ...folders, argv, setEnv });
}
