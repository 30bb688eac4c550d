import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { verdicts } from "../gate/outcome.ts";
import { sh } from "../support/project.ts";
import { FEWER, outcome, proposal, pullRequest, SUITE } from "./services.ts";

/** Passes only on its author's machine. */
const AT_HOME = sh('test -n "$HOME_ONLY"');
const HOME = { env: { HOME_ONLY: "1" } };
/** Counts its starts, outside the checkout. */
const COUNTED = { ...SUITE, argv: sh(`echo >> "$HOME/starts"; ${SUITE.argv[2]}`) };
const starts = ({ home }) => readFileSync(join(home, "starts"), "utf8").length;

test("passes that a change brings along are neither believed nor deleted", async () => {
  const tasks = { test: AT_HOME, look: { argv: ["true"], manual: true } };
  const { author, checkout } = proposal(
    (work) => work.editRegistry((r) => Object.assign(r, { keepRuns: 1 })),
    { tasks },
  );
  await author.ok("run", "test", "look", HOME);
  author.git("add", "-f", "state.json", "evidence");
  author.commit();
  author.git("push", "-q", "origin", "work");
  const job = pullRequest(checkout());
  const brought = readdirSync(job.path("evidence/runs/test"));
  await job.ok("verify");

  const result = await job.cli("ci", "--json");

  expect(result.code).toBe(1);
  expect(verdicts(result)).toEqual({ test: "failed exit-code", look: "pending never-run" });
  expect(readdirSync(job.path("evidence/runs/test"))).toEqual(expect.arrayContaining(brought));
});

test("pushed evidence gives the baseline, and no pass", async () => {
  const { author, checkout } = proposal(FEWER, {
    tasks: { test: COUNTED, lint: { argv: AT_HOME, files: ["README.md"] } },
  });
  author.git("switch", "-q", "main");
  await author.ok("run", HOME);
  await author.ok("push");
  const job = pullRequest(checkout());

  const result = await job.cli("ci", "--json");

  expect(outcome(result)).toBe("1 fewer-tests");
  expect(verdicts(result).lint).toBe("failed exit-code");
  expect(starts(job)).toBe(2);
  expect((await job.ok("history", "--json")).json.entries).toHaveLength(2);
});

test("a test that failed in a pushed run and then went shuts the gate, of a matrix too", async () => {
  const { author, checkout } = proposal({ "test/tax": "broken rounding\n" });
  await author.cli("run");
  await author.cli("push");
  author.write("test/tax", "filler\n");
  author.commit();
  author.git("push", "-q", "origin", "work");
  const runs = join(author.home, "runs");

  await pullRequest(checkout()).cli("ci", "work", "test", "--output", runs);
  const gate = pullRequest(checkout());
  expect(outcome(await gate.cli("ci", "gate", "--from", runs, "--json"))).toBe("1 test-removed");

  author.git("remote", "remove", "origin");
  expect(outcome(await author.cli("ci", "--base", "main", "--json"))).toBe("1 test-removed");
});

test("where the base's tests cannot run, that is said and the job goes on", async () => {
  const tasks = { test: { ...SUITE, argv: sh(`test -e fixed && ${SUITE.argv[2]}`) } };
  const job = pullRequest(proposal({ fixed: "" }, { tasks }).checkout());

  const result = await job.cli("ci", "--json");

  expect(outcome(result)).toBe("0");
  expect(result.json.remarks).toMatchObject([{ kind: "base-not-run", task: "test" }]);
  expect(outcome(await job.cli("ci", "--json", "--require-baseline"))).toBe("1 no-baseline");
});

test("the gate of a matrix believes its workers alone, and runs nothing", async () => {
  const { checkout, author } = proposal(FEWER, { tasks: { "test:unit": COUNTED, lint: ["true"] } });
  const planner = pullRequest(checkout());
  await planner.ok("ci", "plan");
  const { include } = JSON.parse(
    readFileSync(planner.env.GITHUB_OUTPUT, "utf8").replace("matrix=", ""),
  );
  expect(include).toEqual(
    ["test:unit", "lint"].map((task) => ({ task, platform: null, runner: "ubuntu-latest" })),
  );
  const runs = join(author.home, "runs");
  const gate = pullRequest(checkout());
  await gate.ok("run", "lint");

  expect(
    (await pullRequest(checkout()).cli("ci", "work", "test:unit", "--output", join(runs, "0")))
      .code,
  ).toBe(0);
  const lost = await gate.cli("ci", "gate", "--from", runs, "--json");
  expect(verdicts(lost)).toEqual({ "test:unit": "passed", lint: "pending never-run" });

  expect((await planner.cli("ci", "work", "lint", "--output", join(runs, "0"))).code).toBe(2);
  expect((await planner.cli("ci", "work", "lint", "--output", join(runs, "1"))).code).toBe(0);
  expect(outcome(await gate.cli("ci", "gate", "--from", runs, "--json"))).toBe("1 fewer-tests");
  expect(starts(gate)).toBe(2);
});

test("a task with platforms has a job for each, and one platform's worker does not open the gate", async () => {
  const platforms = [process.platform, "win32-arm64"];
  const job = pullRequest(proposal(FEWER, { tasks: { test: { ...SUITE, platforms } } }).checkout());
  const runs = join(job.home, "runs");

  expect((await job.ok("ci", "plan")).json.include.map(({ platform }) => platform)).toEqual(
    platforms,
  );
  expect((await job.cli("ci", "work", "test", "--output", runs)).code).toBe(0);

  const result = await job.cli("ci", "gate", "--from", runs, "--json");
  expect([outcome(result), verdicts(result).test]).toEqual([
    "1 fewer-tests",
    "pending platform-missing",
  ]);
});

test("the signed level takes pushed passes of the base's keys, and starts no check", async () => {
  const { author, checkout } = proposal({}, { tasks: { test: AT_HOME } });
  const key = join(author.home, "key");
  execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-C", "", "-f", key]);
  author.write("signers", `dev@example.com ${readFileSync(`${key}.pub`, "utf8")}`);
  author.commit();
  author.git("push", "-q", "origin", "work", "work:main");
  const gate = async () =>
    verdicts(await pullRequest(checkout()).cli("ci", "--signers", "signers", "--json"));

  await author.ok("run", HOME);
  await author.ok("push");
  expect(await gate()).toEqual({ test: "unverified unsigned" });

  await author.ok("run", "--sign", key, HOME);
  await author.ok("push");
  expect(await gate()).toEqual({ test: "passed" });
});
