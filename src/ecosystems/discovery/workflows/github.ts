import { posix } from "node:path";
import * as z from "zod";
import { remembered } from "../../../support/memo.ts";
import { folderAt } from "../../shell/parse.ts";
import {
  listOfValid,
  optionalText,
  readYaml,
  scalar,
  tableOfValid,
  texts,
  textTable,
  unreadable,
} from "../documents.ts";
import type { Folder } from "../project-files.ts";
import type { Found } from "../types.ts";
import { Allowance, lineCount, TOO_LARGE } from "./allowance.ts";
import { commandOfAction } from "./github-actions.ts";
import { combinationsOf, filledIn, isFalse, under, type Values } from "./github-matrix.ts";
import { CI_VALUE, MAY_FAIL, NEEDS_SERVICES, proposalsIn, whyJobIsNoCheck } from "./job.ts";

const optionalScalar = scalar.optional().catch(undefined);
const defaults = z.object({ run: textTable }).optional().catch(undefined);
const shared = {
  name: optionalText,
  if: optionalScalar,
  uses: optionalText,
  with: textTable,
  env: textTable,
  "continue-on-error": optionalScalar,
};
const stepSchema = z.object({
  ...shared,
  run: optionalText,
  shell: optionalText,
  "working-directory": optionalText,
});
const jobSchema = z.object({
  ...shared,
  defaults,
  "runs-on": texts,
  services: z.unknown().optional(),
  strategy: z.object({ matrix: z.unknown() }).optional().catch(undefined),
  steps: listOfValid(stepSchema),
});
const workflowSchema = z.object({
  name: optionalText,
  on: z.unknown().optional(),
  env: textTable,
  defaults,
  jobs: tableOfValid(jobSchema),
});
const actionSchema = z.object({ runs: z.object({ steps: listOfValid(stepSchema) }) });

type Step = z.infer<typeof stepSchema>;
type Job = z.infer<typeof jobSchema>;
type Workflow = z.infer<typeof workflowSchema>;

/** What a step stands for: itself, or the steps of the local action that it uses. */
interface Expansion {
  steps: Step[];
  lines: number;
}

export function readGitHub(root: Folder): Found[] {
  const actions = new Map<string, Expansion | null>();
  const expand = (step: Step): Expansion => {
    const { uses = "" } = step;
    return remembered(actions, uses, () => localAction(root, uses)) ?? expansionOf([step]);
  };
  return root.matching(/^\.github\/workflows\/[^/]+\.ya?ml$/).flatMap((source): Found[] => {
    const workflow = readYaml(root.text(source), workflowSchema);
    if (!workflow) return [{ warnings: [unreadable(source)] }];
    const file = posix.basename(source);
    const reason = runsOnChanges(workflow.on)
      ? whyJobIsNoCheck(`${file} ${workflow.name ?? ""} ${Object.keys(workflow.jobs).join(" ")}`)
      : "it does not run on pushes or pull requests";
    if (reason) return [{ skipped: [{ name: file, source, reason }] }];

    const allowance = new Allowance();
    const sharedVariables = Object.keys(workflow.env).length;
    return Object.entries(workflow.jobs).flatMap(([id, job]): Found[] => {
      const why = isFalse(job.if ?? "", {})
        ? "it does not run on pushes or pull requests"
        : whyJobIsNoCheck(`${id} ${job.name ?? ""}`);
      if (why) return [{ skipped: [{ name: `${file}: ${id}`, source, reason: why }] }];
      if (job.uses) return [calledWorkflow(root, source, job)];
      const expansions = job.steps.map(expand);
      const combinations = combinationsOf(job.strategy?.matrix);
      const size = {
        lines: combinations.length * expansions.reduce((sum, { lines }) => sum + lines, 1),
        variables: sharedVariables + Object.keys(job.env).length,
      };
      if (!allowance.spend(size))
        return [{ skipped: [{ name: `${file}: ${id}`, source, reason: TOO_LARGE }] }];
      const steps = expansions.flatMap((expansion) => expansion.steps);
      return combinations.flatMap((values) => readJob({ source, workflow, job, steps }, values));
    });
  });
}

function runsOnChanges(on: unknown): boolean {
  const events = z.record(z.string(), z.unknown()).safeParse(on).data;
  const names = events ? Object.keys(events) : [on].flat();
  const push = Object.keys(events?.push ?? {});
  const isForTags = push.includes("tags") && !push.some((key) => key.startsWith("branches"));
  const wanted = ["pull_request", "merge_group", "workflow_call", ...(isForTags ? [] : ["push"])];
  return names.some((name) => wanted.includes(String(name)));
}

/** Another repository's workflow cannot be read, but is often told which scripts to run. */
function calledWorkflow(root: Folder, source: string, { uses = "", with: inputs }: Job): Found {
  if (uses.startsWith("./")) return {};
  const told = Object.entries(inputs).filter(([key]) => /command|script|task|run/i.test(key));
  const lines = told.flatMap(([, value]) => readYaml(value, z.array(z.string())) ?? value);
  const script = lines
    .map((line) => (/^[\w:-]+$/.test(line) ? `npm run ${line}` : line))
    .join("\n");
  const step = { source, folder: root.path, jobVariables: {}, variables: {}, obstacle: undefined };
  const reason = "it is a workflow in another repository";
  return {
    proposals: proposalsIn({ ...step, script: filledIn(script, {}) }),
    skipped: [{ name: uses.replace(/\/\.github\/workflows|@.*/g, ""), source, reason }],
  };
}

interface JobInWorkflow {
  source: string;
  workflow: Workflow;
  job: Job;
  /** With those of local actions in place. */
  steps: Step[];
}

function readJob({ source, workflow, job, steps: all }: JobInWorkflow, matrix: Values): Found[] {
  const system = systemOf(filledIn(job["runs-on"].join(" "), matrix));
  const jobVariables = { ...workflow.env, ...job.env };
  const values = {
    ...matrix,
    ...under("env", jobVariables),
    "runner.os": system,
    "github.workspace": "$GITHUB_WORKSPACE",
  };
  const fill = (text: string | undefined): string => filledIn(text ?? "", values);
  const ofMachine = machineKeysOf(job);
  // `CHANNEL: ${{ matrix.toolchain }}` would tell the tests of a toolchain that is not the one here.
  const fillAll = (table: Values): Values =>
    Object.fromEntries(
      Object.entries(table).map(([key, text]) => [
        key,
        matrixKeysIn(text).some((each) => ofMachine.has(each)) ? CI_VALUE : fill(text),
      ]),
    );

  const steps = all.filter((step) => !isFalse(step.if ?? "", values));
  // A job may run some steps before it switches.
  const nightlyFrom = steps.findIndex(({ uses, with: inputs, run }) =>
    /nightly|miri/.test(fill(`${uses} ${inputs.toolchain} ${run?.match(/rustup .*/g)}`)),
  );
  const obstacle = [
    system !== "linux" && `CI runs it on ${system} only`,
    fill(job["continue-on-error"]) === "true" && MAY_FAIL,
    job.services !== undefined && NEEDS_SERVICES,
  ].find((reason) => reason !== false);
  const checkout = steps.find(
    ({ uses, with: inputs }) => uses?.startsWith("actions/checkout") && !inputs.repository,
  );
  const usualFolder = (job.defaults ?? workflow.defaults)?.run["working-directory"];

  return steps.map((step, at): Found => {
    if (/^(python|node|perl|ruby|Rscript)/.test(step.shell ?? "")) {
      const name = step.name ?? `a step in ${step.shell}`;
      return { skipped: [{ name, source, reason: "it is a program inside the workflow" }] };
    }
    const action = step.uses?.replace(/@.*/, "") ?? "";
    const script = step.run ?? commandOfAction(action, step.with);
    if (script === undefined) {
      return {
        skipped: [{ name: action, source, reason: "it is an action, which only CI can run" }],
      };
    }
    const place =
      step["working-directory"] ?? step.with["working-directory"] ?? (step.run && usualFolder);
    const proposals = proposalsIn({
      source,
      script: fill(script),
      folder: folderInCheckout(fill(place), fill(checkout?.with.path)),
      jobVariables: fillAll(jobVariables),
      variables: fillAll(step.env),
      obstacle: [
        obstacle,
        nightlyFrom >= 0 && at >= nightlyFrom && "CI runs it with a nightly toolchain",
        fill(step["continue-on-error"]) === "true" && MAY_FAIL,
      ].find((reason) => typeof reason === "string"),
    });
    return { proposals };
  });
}

/** The keys of the matrix that choose a job's system, toolchain or packages. */
function machineKeysOf({ "runs-on": runners, steps }: Job): Set<string> {
  const setup = steps.flatMap(({ uses = "", with: inputs, run = "" }) => [
    ...(/setup|toolchain/i.test(uses) ? [uses, ...Object.values(inputs)] : []),
    ...(run.match(/\b(rustup|install) .*/g) ?? []),
  ]);
  return new Set(matrixKeysIn([...runners, ...setup].join("\n")));
}

function matrixKeysIn(text: string): string[] {
  return text.match(/\bmatrix\.[\w.-]+/g) ?? [];
}

function systemOf(runner: string): string {
  return /windows|macos/i.exec(runner)?.[0].toLowerCase() ?? "linux";
}

function localAction(root: Folder, uses: string): Expansion | null {
  if (!uses.startsWith("./")) return null;
  const text = root.text(`${uses}/action.yml`) || root.text(`${uses}/action.yaml`);
  const steps = readYaml(text, actionSchema)?.runs.steps;
  return steps ? expansionOf(steps) : null;
}

function expansionOf(steps: Step[]): Expansion {
  return { steps, lines: steps.reduce((sum, { run }) => sum + lineCount(run), 0) };
}

/** A job may check the project out into a folder of its workspace. */
function folderInCheckout(folder: string, checkout: string): string {
  const [path, top] = [
    folderAt(".", folder.replace(/^\$GITHUB_WORKSPACE/, ".")),
    folderAt(".", checkout),
  ];
  if (top === "." || !`${path}/`.startsWith(`${top}/`)) return path.replaceAll(CI_VALUE, "…");
  return folderAt(".", path.slice(top.length + 1));
}
