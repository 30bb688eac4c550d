import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { check, describe, Project, showsDamage } from "./project.js";
import {
  anyMoment,
  hasEnded,
  LONGEST_SURVIVAL_MS,
  runUntil,
  signalGroup,
  survivors,
  until,
  untilWritten,
  wasHit,
} from "./signals.js";

// With HOLD, it waits to be signalled. If its runner has died, it stays for long enough to be found.
const SCRIPT = `
text=$(cat input)
sleep 30 &
echo "$text started" >>"$HOME/witness"
seq 2000
[ -z "$HOLD" ] || wait
kill -0 $PPID || wait
kill $! && wait
echo "$text exit $EXIT" >>"$HOME/witness"
exit $EXIT`;

const WRITTEN_FOLDERS = [
  ".",
  "evidence",
  "evidence/runs/t",
  "evidence/.local",
  "evidence/.local/locks",
];
const SHARE_DURING_CHECK = 0.36;
const SHARE_UNDISTURBED = 1 / 8;
/** A whole run of the CLI shows how long it takes and how much it writes, which drift. */
const HITS_BETWEEN_TIMINGS = 80;
const LONGEST_RUN_MS = 60_000;

/** Few, so that nearly every run prunes and may be killed at it. */
const KEPT_RUNS = 5;

/** A `bare` project is outside git. With `shared`, another worktree is asked for the verdict. */
export const WAYS_TO_RUN = {
  plain: { flags: [] },
  bare: { flags: [] },
  clean: { flags: ["--clean"] },
  detached: { flags: ["--detach"] },
  shared: { flags: [] },
};

/** Signals runners until `wanted` of them have been hit, and checks the project after each. */
export async function killRunners(trial, { way, lane, wanted, signals }) {
  const dice = trial.dice(lane);
  const tasks = { t: check(SCRIPT), bystander: check("true") };
  const settings = { keepRuns: KEPT_RUNS, shareWorktrees: way === "shared" };
  const p = new Project(join(trial.folder, lane), tasks, settings);
  if (way !== "bare") p.commitAll();
  const reader = way === "shared" ? p.addWorktree("other") : p;
  await p.cli(["run"], { EXIT: "0" });
  const bystander = JSON.stringify(p.records().bystander);
  const linesAtFailure = new Map();
  let wholeRun;
  let nextTiming = 0;
  let hitsDuringCheck = 0;
  let last;

  for (let hits = 0; hits < wanted; ) {
    const text = dice.pick(["A", "A", "A", "B", "C"]);
    for (const place of new Set([p, reader])) place.write("input", text);
    // A standing pass is what a false one would be made from. This also shows recovery.
    if (hits >= nextTiming || dice.random() < SHARE_UNDISTURBED) {
      // The library would look for a killed clean run's copy in this process's temporary folder.
      if (hits >= nextTiming || way === "clean") {
        wholeRun = await runOnce(p, way, "0", {});
        nextTiming = hits + HITS_BETWEEN_TIMINGS;
      } else await p.runToEnd("t", { EXIT: "0" });
      const { t } = await reader.verdicts();
      trial.demand(t.status === "passed", `${lane}: after a crash and a whole run, ${describe(t)}`);
      trial.demand(readdirSync(p.temp).length === 0, `${lane}: ${readdirSync(p.temp)} is left`);
      trial.count("undisturbed runs in between");
      last = { text, status: "passed" };
    }

    const moment =
      hitsDuringCheck < SHARE_DURING_CHECK * hits
        ? { duringCheck: true }
        : anyMoment(dice, wholeRun);
    const [signal, exit] = [dice.pick(signals), dice.pick(["0", "1"])];
    const before = {
      runs: runFiles(p).join(),
      runId: p.records().t.runId,
      lines: p.witnessed().length,
    };
    const result = await runOnce(p, way, exit, { ...moment, signal });
    const { isHit, survivalMs } = result;
    const demand = (holds, what) =>
      trial.demand(holds, `${lane}, ${signal} ${hits + 1} at ${JSON.stringify(moment)}: ${what}`);

    if (survivalMs >= LONGEST_SURVIVAL_MS) demand(false, `processes ${survivors(p)} are left`);
    // A killed clean run leaves its copy until the next run.
    demand(way === "clean" || readdirSync(p.temp).length === 0, "a temporary file is left");
    demand(isHit || way === "detached" || result.code === Number(exit), `it exited ${result.code}`);
    demand(result.stderr === "", `the runner said ${result.stderr}`);
    demand(JSON.stringify(p.records().bystander) === bystander, "another task's record changed");
    for (const name of runFiles(p).filter((name) => name.endsWith(".json"))) {
      JSON.parse(readFileSync(join(p.root, "evidence/runs/t", name), "utf8"));
    }

    const { t } = await reader.verdicts();
    const { runId, status } = p.records().t;
    if (runId !== before.runId && status === "failed")
      linesAtFailure.set(text, p.witnessed().length);
    const lines = p
      .witnessed()
      .slice(linesAtFailure.get(text))
      .filter((line) => line.startsWith(text));
    // Another worktree learns only of runs that were saved. Here, any later run ends a pass.
    const hasPassed = (reader === p ? lines.slice(-1) : lines).includes(`${text} exit 0`);
    demand(t.status !== "passed" || hasPassed, `false pass after "${lines.at(-1)}"`);
    demand(t.status !== "running" && !showsDamage(t), describe(t));
    if (!isHit) demand(t.status === (exit === "0" ? "passed" : "failed"), describe(t));
    if (last.text === text && runFiles(p).join() === before.runs) {
      demand(t.status === last.status, `nothing was written, yet ${describe(t)}`);
    }
    if (signal !== "SIGKILL") demand(p.records().t.status !== "running", "it was not recorded");

    if (isHit) {
      hits++;
      if (moment.duringCheck) hitsDuringCheck++;
      for (const label of ["in all", `in a ${way} run`, phaseOf(p, before)])
        trial.count(`hit ${label}`);
      if (last.text === text && last.status === "passed") trial.count("hit over a standing pass");
      trial.noteLargest("ms at most until no process was left", survivalMs);
    } else trial.count("signals that came too late, and are not counted");
    last = { text, status: t.status };
  }
}

async function runOnce(p, way, exit, { duringCheck, signal, ...moment }) {
  const args = ["run", "t", ...WAYS_TO_RUN[way].flags];
  const folders = WRITTEN_FOLDERS.map((folder) => join(p.root, folder));
  const result = duringCheck
    ? await signalDuringCheck(p, way, args, { exit, signal })
    : await runUntil(p, args, { variables: { EXIT: exit }, folders, signal, ...moment });
  const isGone = () => survivors(p).length === 0;
  // Only its starter was signalled, so a detached runner may rightly go on to its end.
  if (way === "detached" && !duringCheck) await until(isGone, LONGEST_RUN_MS);
  return {
    isHit: wasHit(result, signal),
    ...result,
    survivalMs: await until(isGone, LONGEST_SURVIVAL_MS),
  };
}

async function signalDuringCheck(p, way, args, { exit, signal }) {
  const linesBefore = p.witnessed().length;
  const { child, done } = p.start(args, { EXIT: exit, HOLD: "1" });
  const hasStarted = () => p.witnessed().length > linesBefore;
  await untilWritten(join(p.home, "witness"), hasStarted, LONGEST_RUN_MS);
  if (way !== "detached") {
    signalGroup(child, signal);
    return done;
  }
  const result = await done;
  const pid = p.records().t.owner?.pid;
  if (!(pid > 1 && survivors(p).includes(String(pid))))
    throw new Error("No detached runner is there.");
  process.kill(pid, signal);
  await until(() => hasEnded(pid), LONGEST_SURVIVAL_MS);
  return { ...result, isHit: true };
}

function runFiles(p) {
  return readdirSync(join(p.root, "evidence/runs/t"));
}

function phaseOf(p, before) {
  const { runId, status, exitCode } = p.records().t;
  const lines = p.witnessed().length - before.lines;
  if (runId === before.runId) return "at stage 1: before `running` was saved";
  if (lines === 0) return "at stage 2: before the check started";
  if (lines === 1) return "at stage 3: while the check ran";
  const isSaved = exitCode !== null && status !== "unverified";
  return `at stage ${isSaved ? "5: after" : "4: before"} the result was saved`;
}
