import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { lacks, REPOSITORY, start } from "../support/cli.ts";
import { project } from "../support/project.ts";
import { FEWER, proposal, pullRequest } from "./services.ts";

const WORKFLOW = ".github/workflows/checkpoint.yml";
const PACKAGE = { "package.json": JSON.stringify({ scripts: { test: "node --test" } }) };
const commandsOf = (p) => parse(p.read(WORKFLOW)).jobs.gate.steps.flatMap(({ run }) => run ?? []);

test.each([
  ["package-lock.json", "{}", ["npm ci", "npx --no -- checkpoint ci"]],
  [
    "pnpm-lock.yaml",
    "",
    ["corepack enable", "pnpm install --frozen-lockfile", "pnpm exec checkpoint ci"],
  ],
  [
    "yarn.lock",
    "__metadata:\n",
    ["corepack enable", "yarn install --immutable", "yarn run checkpoint ci"],
  ],
])("the workflow fits a project with %s", async (lockfile, text, commands) => {
  const p = project({ files: { ...PACKAGE, [lockfile]: text }, git: true });

  expect((await p.ok("init", "--ci", "github")).stdout).toContain(
    "Add checkpoint-runner to devDependencies",
  );
  expect(commandsOf(p)).toEqual(commands);
});

test("no workflow or pipeline is overwritten, and a dry run writes none", async () => {
  const p = project({ files: { ...PACKAGE, ".gitlab-ci.yml": "build: {}\n" }, git: true });
  await p.ok("init", "--ci", "github", "--dry-run");
  expect(p.has(WORKFLOW)).toBe(false);
  p.write(WORKFLOW, "# mine\n");

  expect((await p.ok("init", "--ci", "github", "--json")).json.workflow).toMatchObject({
    created: false,
  });
  expect((await p.ok("init", "--ci", "gitlab")).stdout).toContain(
    "- local: .gitlab/checkpoint.yml",
  );

  expect([p.read(WORKFLOW), p.read(".gitlab-ci.yml")]).toEqual(["# mine\n", "build: {}\n"]);
  expect(parse(p.read(".gitlab/checkpoint.yml")).checkpoint.script.at(-1)).toMatch(
    /^npx --no -- checkpoint ci /,
  );
});

test.skipIf(lacks("actionlint", "--version"))(
  "actionlint accepts every workflow that we write or show",
  async () => {
    const tasks = { test: { argv: ["true"], platforms: ["linux", "win32"] } };
    const matrix = project({
      tasks,
      files: { ...PACKAGE, "go.mod": "", "uv.lock": "" },
      git: true,
    });
    const plain = project({ tasks: { test: ["true"] }, files: { "Cargo.toml": "" }, git: true });
    const shown = [
      ...readFileSync(join(REPOSITORY, "docs/ci.md"), "utf8").matchAll(/```yaml\n(name:.*?)```/gs),
    ];
    expect(shown.length).toBeGreaterThan(0);
    plain.write("action.yml", readFileSync(join(REPOSITORY, "action.yml")));
    // As a local action, so that its inputs and outputs are checked too.
    for (const [index, [, text]] of shown.entries()) {
      plain.write(`.github/workflows/${index}.yml`, text.replaceAll("OWNER/checkpoint@REF", "./"));
    }

    for (const p of [matrix, plain]) await p.ok("init", "--ci", "github");

    for (const cwd of [matrix.root, plain.root, REPOSITORY]) {
      expect(spawnSync("actionlint", { cwd, encoding: "utf8" })).toMatchObject({
        status: 0,
        stdout: "",
      });
    }
  },
);

test("the action's script serves one job, and a matrix", async () => {
  const { inputs, runs } = parse(readFileSync(join(REPOSITORY, "action.yml"), "utf8"));
  const step = runs.steps.find(({ id }) => id === "checkpoint");
  const job = pullRequest(proposal(FEWER).checkout());
  const play = async (given) => {
    const values = { ...inputs, token: { default: "" } };
    const filled = Object.entries(step.env).map(([variable, text]) => {
      const [, name] = /inputs\.([\w-]+)/.exec(text);
      return [variable, given[name] ?? values[name].default ?? ""];
    });
    const env = {
      ...job.env,
      ...Object.fromEntries(filled),
      GITHUB_ACTION_PATH: REPOSITORY,
      RUNNER_TEMP: job.home,
    };
    return start(["bash", "-eo", "pipefail", "-c", step.run], { cwd: job.root, env }).done;
  };

  expect(await play({})).toMatchObject({ code: 1, stdout: expect.stringContaining("fewer-tests") });
  expect((await play({ job: "plan" })).json.include).toMatchObject([{ task: "test" }]);
  expect((await play({ job: "work", task: "test" })).code).toBe(0);
  expect(await play({ job: "gate" })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("fewer-tests"),
  });
});
