import { join } from "node:path";
import { childEnvironment } from "../inputs/environment.ts";
import { storedFiles } from "../inputs/own-files.ts";
import type { ScanSubject } from "../inputs/scan.ts";
import type { Task } from "../registry/types.ts";
import { type ChildOutcome, runChild } from "./child.ts";
import type { Examiner, Judgement } from "./expect/types.ts";
import { watchReports } from "./fresh-reports.ts";
import { type LogOutcome, openLog } from "./log-file.ts";
import { createMasker, maskText } from "./mask.ts";
import { secretValues } from "./secrets.ts";

export interface CaptureRequest {
  log: { path: string; copyPath: string };
  timeoutMs: number | undefined;
  stop: AbortSignal;
  kill: AbortSignal;
  /** Gets masked output. A returned promise holds the child back until it settles. */
  onOutput: (chunk: Buffer) => void | Promise<void>;
}

export interface Captured {
  child: ChildOutcome;
  log: LogOutcome;
  judgement: Judgement;
}

const NOTHING_JUDGED: Judgement = { tests: null, failures: [], reports: [], unmet: [] };

/** Runs a task's command. Expectations see its true output; the log and the caller see it masked. */
export async function capture(
  subject: ScanSubject,
  task: Task,
  request: CaptureRequest,
): Promise<Captured> {
  const { root, registry } = subject;
  const cwd = join(root, task.cwd);
  const secrets = secretsOf(subject, task);
  const masker = createMasker(secrets);
  const examiner = await examinerFor(task, cwd);
  const freshReports = await watchReports(root, task.expect, storedFiles(registry));
  const log = openLog({ ...request.log, maxBytes: registry.maxLogBytes });
  const pass = (masked: Buffer): void | Promise<void> => {
    if (masked.length === 0) return;
    log.write(masked);
    return request.onOutput(masked);
  };

  const child = await runChild({
    ...request,
    argv: task.argv,
    cwd,
    env: childEnvironment(root, task, subject.env),
    onOutput(chunk) {
      examiner?.write(chunk);
      return pass(masker.push(chunk));
    },
  }).catch(async (error: unknown) => {
    await log.close();
    throw error;
  });
  // Not awaited: with the child gone there is nothing to hold back, and a stalled reader must not
  // keep the run from being recorded.
  pass(masker.end())?.catch(() => {});

  const logOutcome = await log.close();
  const mask = (text: string): string => maskText(text, secrets);
  const isJudged = examiner && child.kind === "exited";
  const judgement = isJudged ? await examiner.judge(await freshReports(), mask) : NOTHING_JUDGED;
  return { child, log: logOutcome, judgement };
}

/** Both the value that we inherit and the one that `setEnv` gives. */
export function secretsOf({ env, registry }: ScanSubject, task?: Task): string[] {
  return [env, task?.setEnv ?? {}].flatMap((variables) =>
    secretValues(variables, registry.secrets),
  );
}

async function examinerFor({ expect }: Task, cwd: string): Promise<Examiner | undefined> {
  if (Object.keys(expect).length === 0) return undefined;
  const { createExaminer } = await import("./expect/index.ts");
  return createExaminer(expect, { cwd });
}
