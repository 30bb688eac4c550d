import { join } from "node:path";
import { secretsOf } from "../capture/capture.ts";
import { locateProgram } from "../capture/command.ts";
import { maskText } from "../capture/mask.ts";
import { staleInstallOf } from "../environment/stale.ts";
import { findGuide } from "../guides/files.ts";
import { splitEntries } from "../inputs/glob.ts";
import type { ScanObserver } from "../inputs/hasher.ts";
import { type Shim, shimAt } from "../inputs/shims.ts";
import type { InputEntry, TaskInputs } from "../inputs/task-inputs.ts";
import type { Unreadable } from "../inputs/unreadable.ts";
import {
  childEnvironment,
  declaredEnvironment,
  declaredNames,
  findProgram,
  variableIn,
} from "../inputs/variables.ts";
import type { Project } from "../project/project.ts";
import { cachedScan, saveCache } from "../project/scans.ts";
import { profileNamed, taskNamed } from "../registry/select.ts";
import type { Expect, Task } from "../registry/types.ts";
import { Assessor } from "../status/assessor.ts";
import { type NextFields, nextFields, nextStepFor } from "../status/next-step.ts";
import { patternFindings } from "../status/pattern-findings.ts";
import type { Readiness } from "../status/prerequisites.ts";
import type { EnvironmentPart } from "../store/environment.ts";
import type { Reason, Status } from "../store/record.ts";
import type { Finding } from "../verdict/findings.ts";
import { describeReadiness, refusals } from "./refusals.ts";

export interface InspectOptions extends ScanObserver {
  /** List each entry's files, and not only count them. */
  files?: boolean | undefined;
  /** Chooses the guide. */
  profile?: string | undefined;
}

export interface InspectedEntry {
  entry: string;
  origin: InputEntry["origin"];
  count: number;
  hash: string | null;
  files?: string[];
}

export interface InspectedTool {
  name: string;
  path: string | null;
  shim: (Shim & { versionFileIsInput: boolean }) | null;
}

/** What `inspect` answers. It is its JSON, too. */
export interface Inspection extends NextFields {
  version: 1;
  ok: true;
  root: string;
  task: string;
  description: string | null;
  argv: string[];
  cwd: string;
  /** The file that `argv[0]` resolves to. */
  executable: string | null;
  required: boolean;
  enabled: boolean;
  manual: boolean;
  clean: boolean;
  platforms: string[];
  /** What it would run on now. Null with `trackEnvironment` off. */
  environment: EnvironmentPart[] | null;
  timeoutMs: number | null;
  maxAgeMs: number | null;
  expect: Expect;
  inputs: InspectedEntry[];
  /** Distinct files, over all entries. */
  inputCount: number;
  /** The task's `!` entries, and the registry's `exclude`. */
  excluded: string[];
  outputs: string[];
  /** The entries of `files` that match nothing. */
  deadEntries: string[];
  outsideLinks: string[];
  unreadable: Unreadable[];
  /** Names only: a value may be a secret. */
  env: { name: string; set: boolean }[];
  setEnv: string[];
  tools: InspectedTool[];
  /** Direct or not, in the order in which they would run. */
  prerequisites: { name: string; readiness: Readiness["kind"]; message: string }[];
  /** Whether `run` would start it now. If not, `obstacles` says why. */
  ready: boolean;
  obstacles: string[];
  fingerprint: string;
  status: Status;
  reasons: Reason[];
  /** The `suspect-pattern` findings of the task, its prerequisites and `exclude`. */
  findings: Finding[];
  guide: string | null;
}

/** What a run of the task would do and rest on. It starts nothing. */
export async function inspect(
  project: Project,
  name: string,
  options: InspectOptions = {},
): Promise<Inspection> {
  const { root, registry, env } = project;
  const task = taskNamed(registry, name);
  if (options.profile !== undefined) profileNamed(registry, options.profile);
  const assessor = new Assessor(project, cachedScan(project, options));
  const assessment = await assessor.assess(task);
  const prerequisites = await assessor.prerequisites.of(task);
  saveCache(project, assessor.scan.cache);

  const { inputs, fingerprint, unreadable } = assessment.current;
  const cwd = join(root, task.cwd);
  const program = locateProgram({ argv: task.argv, cwd, env: childEnvironment(root, task, env) });
  const secrets = secretsOf(project, task);
  const stale = await staleInstallOf(assessor.environments, assessor.scan, task);
  const refusal = stale && refusals.staleInstall(root, stale);
  const { runsOnlyOn } = assessment;
  const tracked = task.trackEnvironment && (await (await assessor.environmentOf(task)).current());
  const obstacles = [
    ...(runsOnlyOn ? [refusals.otherPlatform(runsOnlyOn).message] : []),
    ...(refusal ? [refusal.message] : []),
    ...(task.enabled ? [] : ["it is disabled in the registry"]),
    ...(assessment.status === "running" ? ["it is already running"] : []),
    ...prerequisites.filter(({ kind }) => kind !== "ready").map(describeReadiness),
    ...(program.kind === "found" ? [] : [maskText(program.cause, secrets)]),
  ];
  const declared = declaredEnvironment(task, env);
  const exclusions = splitEntries([...task.files, ...task.optionalFiles]).unwanted;

  return {
    version: 1,
    ok: true,
    root,
    task: task.name,
    description: task.description ?? null,
    argv: task.argv.map((word) => maskText(word, secrets)),
    cwd: task.cwd,
    executable: program.kind === "found" ? program.file : null,
    required: task.required,
    enabled: task.enabled,
    manual: task.manual,
    clean: task.clean,
    platforms: task.platforms,
    environment: tracked ? tracked.environment.parts : null,
    timeoutMs: task.timeoutMs ?? null,
    maxAgeMs: task.maxAgeMs ?? null,
    expect: task.expect,
    inputs: inputs.entries.map((entry) => inspectEntry(entry, options.files ?? false)),
    inputCount: inputs.files().length,
    excluded: [...exclusions, ...registry.exclude],
    outputs: task.outputs,
    deadEntries: inputs.missing,
    outsideLinks: inputs.outsideLinks,
    unreadable,
    env: declaredNames(task, declared).map((variable) => ({
      name: variable,
      set: variableIn(declared, variable) !== undefined,
    })),
    setEnv: Object.keys(task.setEnv),
    tools: task.tools.map((tool) => inspectTool(project, task, tool, inputs)),
    prerequisites: prerequisites.map((readiness) => ({
      name: readiness.task.name,
      readiness: readiness.kind,
      message: describeReadiness(readiness),
    })),
    ready: obstacles.length === 0,
    obstacles,
    fingerprint,
    status: assessment.status,
    reasons: assessment.reasons,
    findings: await patternFindings(assessor, [task]),
    ...nextFields(
      assessment.status === "passed"
        ? null
        : (refusal?.nextStep ?? nextStepFor(assessment, prerequisites)),
    ),
    guide: (await findGuide(root, task.name, options.profile)).guide?.path ?? null,
  };
}

function inspectEntry(
  { entry, origin, hash, files }: InputEntry,
  listsFiles: boolean,
): InspectedEntry {
  const summary = { entry, origin, count: files.length, hash };
  return listsFiles ? { ...summary, files: files.map(({ path }) => path) } : summary;
}

function inspectTool(
  project: Project,
  task: Task,
  name: string,
  inputs: TaskInputs,
): InspectedTool {
  const path = findProgram(project, task, name);
  const shim = path === undefined ? undefined : shimAt(path);
  if (!shim) return { name, path: path ?? null, shim: null };
  const versionFileIsInput = inputs
    .files()
    .some((file) => file.path.split("/").at(-1) === shim.versionFile);
  return { name, path: path ?? null, shim: { ...shim, versionFileIsInput } };
}
