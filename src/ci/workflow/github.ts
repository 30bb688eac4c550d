import { TOKEN_VARIABLE } from "../github.ts";
import { URL_VARIABLE, type WorkflowNeeds } from "./needs.ts";

type Step = Record<string, unknown>;

/** GitHub fills these in. Values reach the shell as variables, so that none is ever read as code. */
const expression = (text: string): string => `\${{ ${text} }}`;
const RUNS = `${expression("runner.temp")}/checkpoint-runs`;

export function githubWorkflow(needs: WorkflowNeeds): object {
  return {
    name: "Checkpoint",
    on: {
      pull_request: { types: ["opened", "synchronize", "reopened", "labeled", "unlabeled"] },
      merge_group: {},
      push: { branches: [needs.defaultBranch] },
    },
    permissions: { contents: "read", "pull-requests": "read" },
    jobs: needs.needsMatrix ? matrixJobs(needs) : { gate: job(needs, [gateStep(needs, "ci")]) },
  };
}

function matrixJobs(needs: WorkflowNeeds): object {
  const artifact = `checkpoint-${expression("github.run_attempt")}-${expression("strategy.job-index")}`;
  return {
    plan: {
      outputs: { matrix: expression("steps.plan.outputs.matrix") },
      ...job(needs, [{ id: "plan", ...checkpointStep(needs, "ci plan") }]),
    },
    work: {
      needs: "plan",
      strategy: { "fail-fast": false, matrix: expression("fromJSON(needs.plan.outputs.matrix)") },
      defaults: { run: { shell: "bash" } },
      ...job(needs, [
        {
          ...checkpointStep(needs, 'ci work "$TASK" --output "$RUNS"'),
          env: { TASK: expression("matrix.task"), RUNS },
        },
        {
          if: expression("!cancelled()"),
          uses: "actions/upload-artifact@v7",
          with: { name: artifact, path: RUNS },
        },
      ]),
      "runs-on": expression("matrix.runner"),
    },
    gate: {
      needs: "work",
      // A required job that is skipped counts as a success.
      if: expression("always()"),
      ...job(needs, [
        { uses: "actions/download-artifact@v8", with: { pattern: "checkpoint-*", path: RUNS } },
        gateStep(needs, 'ci gate --from "$RUNS"', { RUNS }),
      ]),
    },
  };
}

function job(needs: WorkflowNeeds, steps: Step[]): Step {
  const checkout = {
    uses: "actions/checkout@v6",
    with: { "fetch-depth": 0, "persist-credentials": false },
  };
  const actions = new Map(
    needs.setups
      .flatMap(({ action }) => (action ? [[action.uses, action] as const] : []))
      .reverse(),
  );
  const installs = needs.setups.flatMap(({ install, folder }) =>
    install.map((line) => runIn(folder, line)),
  );
  const download = {
    run: `curl -fsSL "$${URL_VARIABLE}" -o "$RUNNER_TEMP/checkpoint" && chmod +x "$RUNNER_TEMP/checkpoint"`,
    env: { [URL_VARIABLE]: expression(`vars.${URL_VARIABLE}`) },
  };
  return {
    "runs-on": "ubuntu-latest",
    steps: [
      checkout,
      ...actions.values(),
      ...installs,
      ...(needs.exec ? [] : [download]),
      ...steps,
    ],
  };
}

function gateStep(needs: WorkflowNeeds, args: string, env: Step = {}): Step {
  return {
    ...checkpointStep(needs, args),
    env: { ...env, [TOKEN_VARIABLE]: expression("github.token") },
  };
}

function checkpointStep({ exec, root }: WorkflowNeeds, args: string): Step {
  return runIn(root, `${exec ? `${exec} checkpoint` : '"$RUNNER_TEMP/checkpoint"'} ${args}`);
}

function runIn(folder: string, run: string): Step {
  return folder === "." ? { run } : { run, "working-directory": folder };
}
