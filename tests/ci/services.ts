import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { team } from "../sharing/team.ts";
import { sh } from "../support/project.ts";

/** A test for each line of the files in `test`. A line that says "broken" fails. */
export const SUITE = {
  argv: sh(
    `cat test/* | awk '{ print (/broken/ ? "not ok " : "ok ") NR " - " $0 } END { print "1.." NR }'`,
  ),
  expect: { tap: true },
};

export const FEWER = { "test/cart": "adds\n" };

/** A remote whose main has three tests, and a branch `work` that makes the given change. */
export function proposal(change, { tasks = { test: SUITE }, base = "main" } = {}) {
  const hosted = team({
    tasks,
    files: { "README.md": "Shop\n", "test/cart": "adds\nempties\nmerges\n" },
  });
  const { author } = hosted;
  if (base !== "main") author.git("push", "-q", "origin", `main:refs/heads/${base}`);
  hosted.base = author.git("rev-parse", "HEAD");
  author.git("switch", "-qc", "work");
  if (typeof change === "function") change(author);
  else author.writeAll(change);
  author.commit();
  author.git("push", "-q", "origin", "work");

  let count = 0;
  /** As the services check out: one commit deep, detached, and with no other branch. */
  hosted.checkout = (branch = "work") => {
    const job = hosted.clone(`job-${++count}`, "--depth=1", "--branch", branch);
    job.git("switch", "-q", "--detach");
    return job;
  };
  return hosted;
}

export function github(job, name, payload, variables = {}) {
  const [event, summary, output] = ["json", "md", "out"].map((kind) => join(`${job.root}.${kind}`));
  writeFileSync(event, JSON.stringify({ repository: { default_branch: "main" }, ...payload }));
  const files = { GITHUB_EVENT_PATH: event, GITHUB_STEP_SUMMARY: summary, GITHUB_OUTPUT: output };
  Object.assign(job.env, {
    GITHUB_ACTIONS: "true",
    GITHUB_EVENT_NAME: name,
    ...files,
    ...variables,
  });
  return job;
}

export function pullRequest(job, { base = "main", labels = [] } = {}) {
  const pull_request = { base: { ref: base }, labels: labels.map((name) => ({ name })) };
  return github(job, "pull_request", { pull_request }, { GITHUB_BASE_REF: base });
}

export function gitlab(job, variables) {
  Object.assign(job.env, { GITLAB_CI: "true", CI_DEFAULT_BRANCH: "main", ...variables });
  return job;
}

/** The exit code, and the codes of the findings that shut the gate. */
export function outcome({ code, json }) {
  return [
    code,
    ...json.findings.filter(({ effect }) => effect === "blocks").map((one) => one.code),
  ].join(" ");
}
