export const REGISTRY_PATH = "checks/registry.json";

export function isTaskName(name: string): boolean {
  // A pattern with Unicode's classes takes milliseconds to compile, and few names need it.
  if (/^[A-Za-z0-9][\w.:-]{0,63}$/.test(name)) return true;
  return /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._:-]{0,63}$/u.test(name);
}

export const NAME_RULE =
  "must start with a letter or digit, go on with those or . _ : - and have at most 64 characters";

/** What a check must show, beyond exiting 0. */
export interface Expect {
  output?: string[];
  forbid?: string[];
  junit?: string[];
  /** `true` if the output itself is TAP. */
  tap?: string[] | true;
  trx?: string[];
  minTests?: number;
  maxSkipped?: number;
  /** A test that a report lists as failing and then as passing is a pass. */
  retries?: true;
}

/** The keys of `expect` that name reports, each after its format. */
export const REPORT_KEYS = ["junit", "tap", "trx"] as const;
export type ReportKey = (typeof REPORT_KEYS)[number];

/** How to keep a build tool from reusing what it built from other sources. */
export interface Rebuild {
  /** The inputs whose ordinary edits the tool follows. */
  incremental: string[];
  /** After any other change, these are removed, and these variables are set. */
  remove: string[];
  setEnv: Record<string, string>;
}

/** A task with its defaults filled in, and its paths in one spelling: `/`, NFC, no `./`. */
export interface Task {
  name: string;
  argv: string[];
  cwd: string;
  files: string[];
  optionalFiles: string[];
  outputs: string[];
  allowRewrite: string[];
  normalizeEol: boolean;
  env: string[];
  setEnv: Record<string, string>;
  tools: string[];
  needs: string[];
  expect: Expect;
  clean: boolean;
  trackEnvironment: boolean;
  /** Empty if a pass from any platform will do. */
  platforms: string[];
  rebuild: Rebuild | undefined;
  timeoutMs: number | undefined;
  maxAgeMs: number | undefined;
  required: boolean;
  enabled: boolean;
  manual: boolean;
  description: string | undefined;
}

export interface Registry {
  /** In the order of the file. */
  tasks: ReadonlyMap<string, Task>;
  /** The tasks that `remove` took out, and `init` leaves out. */
  removed: Pick<Task, "name" | "argv" | "cwd">[];
  profiles: ReadonlyMap<string, string[]>;
  state: string;
  evidence: string;
  exclude: string[];
  secrets: string[];
  maxLogBytes: number;
  keepRuns: number;
  shareWorktrees: boolean;
}

export function reportPatterns({ expect }: Task): string[] {
  return REPORT_KEYS.flatMap((key) => reportPatternsOf(expect, key));
}

export function reportPatternsOf(expect: Expect, key: ReportKey): string[] {
  const patterns = expect[key];
  return Array.isArray(patterns) ? patterns : [];
}
