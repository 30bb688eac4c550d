export const REGISTRY_PATH = "checks/registry.json";
export const TASK_NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._:-]{0,63}$/u;
export const NAME_RULE =
  "must start with a letter or digit, go on with those or . _ : - and have at most 64 characters";

/** What a check must show, beyond exiting 0. */
export interface Expect {
  output?: string[];
  forbid?: string[];
  junit?: string[];
  /** `true` if the output itself is TAP. */
  tap?: string[] | true;
  minTests?: number;
  maxSkipped?: number;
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
  profiles: ReadonlyMap<string, string[]>;
  state: string;
  evidence: string;
  exclude: string[];
  secrets: string[];
  maxLogBytes: number;
  keepRuns: number;
}

export function reportPatterns({ expect }: Task): string[] {
  return [...(expect.junit ?? []), ...(Array.isArray(expect.tap) ? expect.tap : [])];
}
