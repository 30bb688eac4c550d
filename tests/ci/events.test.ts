import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { eventOf } from "../../src/ci/base.ts";
import { labelsFromApi } from "../../src/ci/github.ts";
import { project, sh, temporaryFolder } from "../support/project.ts";
import { FEWER, github, gitlab, outcome, proposal, pullRequest, SUITE } from "./services.ts";

const ZEROS = "0".repeat(40);
const dropLint = (author) => author.editRegistry(({ tasks }) => delete tasks.lint);
const WITH_LINT = { tasks: { lint: ["true"], other: ["true"] } };

test("a pull request on a fresh machine is compared with a run of its base, and summed up", async () => {
  const job = pullRequest(proposal(FEWER).checkout());

  const { code, stdout } = await job.cli("ci", "--report", "evidence/report.xml");

  expect(code).toBe(1);
  expect(stdout).toMatch(/^::error .*fewer-tests.*it executed 1 test, and 3 on the base$/m);
  expect(stdout).toContain("the label allow-weakened-checks");
  expect(readFileSync(job.env.GITHUB_STEP_SUMMARY, "utf8")).toContain("fewer-tests");
  expect(job.read("evidence/report.xml")).toContain('name="fewer-tests (test)"');
  expect((await job.ok("log", "test")).stdout).toContain("ok 1 - adds");
});

test("the label waives, and hostile names stay text", async () => {
  const base = "release/$(>pwned);x'y";
  const hosted = proposal(dropLint, { ...WITH_LINT, base });
  const gate = async (labels) => {
    const job = pullRequest(hosted.checkout(), { base, labels });
    const result = await job.cli("ci", "--json");
    expect(job.has("pwned")).toBe(false);
    return outcome(result);
  };

  expect(await gate(["--allow weakened", "x,allow-weakened-checks", "$(touch pwned)"])).toBe(
    "1 weakened",
  );
  expect(await gate(["bug", "allow-weakened-checks"])).toBe("0");
});

const COMMIT = { kind: "commit", id: "1".repeat(40) };
const MAIN = { kind: "branch", name: "main" };
const pushTo = (branch) => (job) =>
  github(job, "push", { before: COMMIT.id }, { GITHUB_REF: `refs/heads/${branch}` });
const onGitlab = (variables) => (job) => gitlab(job, variables);

test.each([
  ["a push to main", pushTo("main"), { bases: [COMMIT] }],
  ["a second push to a branch", pushTo("work"), { bases: [MAIN, COMMIT] }],
  [
    "a merge request",
    onGitlab({
      CI_MERGE_REQUEST_DIFF_BASE_SHA: COMMIT.id,
      CI_MERGE_REQUEST_TARGET_BRANCH_SHA: "",
      CI_MERGE_REQUEST_LABELS: "a b,allow-weakened-checks",
    }),
    { bases: [COMMIT], labels: ["a b", "allow-weakened-checks"] },
  ],
  [
    "a push to GitLab's main",
    onGitlab({ CI_COMMIT_BRANCH: "main", CI_COMMIT_BEFORE_SHA: COMMIT.id }),
    { bases: [COMMIT] },
  ],
])("%s names its base", (_event, play, expected) => {
  const job = play({ root: join(temporaryFolder(), "job"), env: {} });
  expect(eventOf(job.env)).toMatchObject(expected);
});

test.each([
  ["a merge queue", (job, base) => github(job, "merge_group", { merge_group: { base_sha: base } })],
  ["a new branch on GitLab", onGitlab({ CI_COMMIT_BRANCH: "work", CI_COMMIT_BEFORE_SHA: ZEROS })],
])("the base of %s is found and fetched", async (_event, play) => {
  const hosted = proposal(dropLint, WITH_LINT);

  const result = await play(hosted.checkout(), hosted.base).cli("ci", "--json");

  expect(outcome(result)).toBe("1 weakened");
  expect(result.json.base.mergeBase).toBe(hosted.base);
});

test("a merged-results pipeline does not blame the branch for a check that main removed", async () => {
  const { author, base, checkout } = proposal({ "new.txt": "" }, WITH_LINT);
  author.git("switch", "-q", "main");
  dropLint(author);
  author.commit();
  const target = author.git("rev-parse", "HEAD");
  author.git("switch", "-qc", "merged");
  author.git("merge", "-q", "--no-edit", "work");
  author.git("push", "-q", "origin", "main", "merged");
  const variables = {
    CI_MERGE_REQUEST_DIFF_BASE_SHA: base,
    CI_MERGE_REQUEST_TARGET_BRANCH_SHA: target,
  };

  expect(outcome(await gitlab(checkout("merged"), variables).cli("ci", "--json"))).toBe("0");
});

test("a merge queue asks GitHub for the labels, with a token that no check sees", async () => {
  const tasks = { lint: ["true"], other: sh('test -z "$CHECKPOINT_GITHUB_TOKEN"') };
  const { base, checkout } = proposal(dropLint, { tasks });
  const asked = [];
  const server = createServer(({ url, headers }, response) => {
    asked.push(`${url} ${headers.authorization}`);
    response.end(JSON.stringify({ labels: [{ name: "allow-weakened-checks" }] }));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => server.close());
  const job = github(
    checkout(),
    "merge_group",
    { merge_group: { base_sha: base } },
    {
      GITHUB_API_URL: `http://127.0.0.1:${server.address().port}`,
      GITHUB_REPOSITORY: "shop/shop",
      GITHUB_SHA: base,
      GITHUB_REF: `refs/heads/gh-readonly-queue/main/pr-7-${base}`,
      CHECKPOINT_GITHUB_TOKEN: "made-up-token",
    },
  );

  expect(outcome(await job.cli("ci", "--json"))).toBe("0");
  expect(asked).toEqual(["/repos/shop/shop/pulls/7 Bearer made-up-token"]);
});

test("after a push, only the labels of the pull request that was merged count", async () => {
  const pulls = [
    { labels: [{ name: "allow-weakened-checks" }], merged_at: null },
    { labels: [{ name: "bug" }], merged_at: "2026-01-01" },
  ];
  vi.stubGlobal("fetch", async () => Response.json(pulls));
  onTestFinished(() => vi.unstubAllGlobals());
  const names = ["GITHUB_API_URL", "GITHUB_REPOSITORY", "GITHUB_SHA", "CHECKPOINT_GITHUB_TOKEN"];
  const env = Object.fromEntries(names.map((name) => [name, "made-up"]));

  expect(await labelsFromApi(env)).toEqual(["bug"]);
});

test("a base branch that the workspace has from an earlier job is fetched again", async () => {
  const { author, base, checkout } = proposal(dropLint, WITH_LINT);
  const job = pullRequest(checkout());
  job.git("fetch", "-q", "--unshallow");
  job.git("update-ref", "refs/remotes/origin/main", author.git("rev-parse", "work"));

  expect((await job.cli("ci", "--json")).json.base.mergeBase).toBe(base);
});

test("a check that adds a required one, or a registry that requires none, leaves the gate shut", async () => {
  const adding = sh(`sed 's/"required": false/"required": true/' checks/registry.json > ../edited
    cp ../edited checks/registry.json`);
  const optional = { argv: ["false"], required: false };
  for (const tasks of [{ optional, adding }, { optional }]) {
    const p = project({ git: true, files: { a: "" }, tasks });
    expect((await p.cli("ci", "--base", "main")).code).toBe(1);
  }
});

test("a first push has no base, which is said, and shuts the gate only on request", async () => {
  const job = proposal({}, { tasks: { test: SUITE } }).checkout("main");
  github(job, "push", { before: ZEROS }, { GITHUB_REF: "refs/heads/main" });

  const result = await job.cli("ci", "--json");
  expect([outcome(result), result.json.remarks]).toEqual([
    "0",
    [{ kind: "no-base", trigger: "push" }],
  ]);
  expect(outcome(await job.cli("ci", "--json", "--require-baseline"))).toBe("1 no-baseline");
});

test("a base that is unknown or cannot be had is an error before any check starts", async () => {
  const job = proposal({}, { tasks: { test: ["touch", "../ran"] } }).checkout();

  expect(await job.cli("ci")).toMatchObject({ code: 2, stderr: expect.stringContaining("--base") });
  pullRequest(job, { base: "gone" });
  expect(await job.cli("ci")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("fetch-depth: 0"),
  });
  expect(job.has("../ran")).toBe(false);
});
