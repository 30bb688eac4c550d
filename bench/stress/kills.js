import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, readlinkSync, watch } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { check, describe, Project, showsDamage } from "./project.js";

// If its runner has died, it stays for long enough to be found.
const SCRIPT = `
text=$(cat input)
echo "$text started" >>"$HOME/witness"
sleep 30 &
seq 2000
sleep 0.01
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
/** Separate projects side by side: a runner spends much of its time waiting for the disk. */
const LANES = 4;
const LONGEST_SURVIVAL_MS = 5000;

/** Signals runners until `wanted` of them have been hit, and checks the project after each. */
export async function killRunners(trial, wanted, signals) {
  const lanes = Array.from({ length: LANES }, (_, lane) =>
    killInLane(trial, `lane-${lane}`, Math.ceil(wanted / LANES), signals).catch((error) =>
      trial.demand(false, error.stack),
    ),
  );
  await Promise.all(lanes);
}

async function killInLane(trial, lane, wanted, signals) {
  const dice = trial.dice(lane);
  const p = new Project(join(trial.folder, lane), { t: check(SCRIPT), bystander: check("true") });
  execFileSync("git", ["init", "-q"], { cwd: p.root, env: { PATH: process.env.PATH } });
  await p.cli(["run"], { EXIT: "0" });
  const bystander = JSON.stringify(p.records().bystander);
  let wholeRun;
  let last;

  for (let hits = 0; hits < wanted; ) {
    const text = dice.pick(["A", "A", "B", "C"]);
    p.write("input", text);
    // A standing pass is what a false one would be made from. This also shows recovery.
    if (!wholeRun || dice.random() < 1 / 3) {
      wholeRun = await runUntil(p, "0", {});
      trial.demand(
        wholeRun.code === 0,
        `a run after a crash did not pass: ${wholeRun.stdout}${wholeRun.stderr}`,
      );
      trial.count("undisturbed runs in between");
      last = { text, status: "passed" };
    }

    // Writes are a small share of a run's time, so half the signals are aimed at them.
    const moment =
      dice.random() < 0.5
        ? { afterMs: dice.random() * wholeRun.elapsedMs }
        : { afterChanges: Math.ceil(dice.random() * wholeRun.changes) };
    const [signal, exit] = [dice.pick(signals), dice.pick(["0", "1"])];
    const before = {
      runs: runFiles(p).join(),
      runId: p.records().t.runId,
      lines: p.witnessed().length,
    };
    const result = await runUntil(p, exit, { ...moment, signal });
    const isHit = result.signal === signal || result.code === 128 + constants.signals[signal];
    const demand = (holds, what) =>
      trial.demand(holds, `${lane}, ${signal} ${hits + 1} at ${JSON.stringify(moment)}: ${what}`);

    const survivalMs = await untilNothingIsLeft(p);
    demand(survivalMs < LONGEST_SURVIVAL_MS, `processes ${survivors(p)} are left`);
    demand(readdirSync(p.temp).length === 0, "a temporary file is left");
    demand(isHit || result.code === Number(exit), `the runner exited ${result.code}`);
    demand(result.stderr === "", `the runner said ${result.stderr}`);
    demand(JSON.stringify(p.records().bystander) === bystander, "another task's record changed");
    for (const name of runFiles(p).filter((name) => name.endsWith(".json"))) {
      JSON.parse(readFileSync(join(p.root, "evidence/runs/t", name), "utf8"));
    }

    const { t } = await p.verdicts();
    const truth = p.witnessed().findLast((line) => line.startsWith(text));
    demand(t.status !== "passed" || truth === `${text} exit 0`, `false pass after "${truth}"`);
    demand(t.status !== "running" && !showsDamage(t), describe(t));
    if (!isHit) demand(t.status === (exit === "0" ? "passed" : "failed"), describe(t));
    if (last.text === text && runFiles(p).join() === before.runs) {
      demand(t.status === last.status, `nothing was written, yet ${describe(t)}`);
    }
    if (signal !== "SIGKILL") demand(p.records().t.status !== "running", "it was not recorded");

    if (isHit) {
      hits++;
      trial.count("runners hit");
      trial.count(`runners hit ${phaseOf(p, before)}`);
      if (last.text === text && last.status === "passed")
        trial.count("runners hit over a standing pass");
      trial.noteLargest("ms at most until no process was left", survivalMs);
    }
    last = { text, status: t.status };
  }
}

/** Runs the task, and signals the runner's group after a time or a number of changes on disk. */
async function runUntil(p, exit, { afterMs, afterChanges, signal }) {
  const startedAt = performance.now();
  const { child, done } = p.start(["run", "t"], { EXIT: exit });
  const send = () => {
    // Until we have collected the runner, its number cannot go to anyone else.
    const isOurs = child.pid > 1 && child.exitCode === null && child.signalCode === null;
    if (isOurs) process.kill(-child.pid, signal);
  };
  let changes = 0;
  const watchers = WRITTEN_FOLDERS.map((folder) =>
    watch(join(p.root, folder), () => ++changes === afterChanges && send()),
  );
  const timer = afterMs === undefined ? undefined : setTimeout(send, afterMs);

  const result = await done;
  clearTimeout(timer);
  for (const watcher of watchers) watcher.close();
  return { ...result, changes, elapsedMs: performance.now() - startedAt };
}

function runFiles(p) {
  return readdirSync(join(p.root, "evidence/runs/t"));
}

function phaseOf(p, before) {
  const { runId, status, exitCode } = p.records().t;
  const lines = p.witnessed().length - before.lines;
  if (runId === before.runId) return "1: before `running` was saved";
  if (lines === 0) return "2: before the check started";
  if (lines === 1) return "3: while the check ran";
  const isSaved = exitCode !== null && status !== "unverified";
  return isSaved ? "5: after the result was saved" : "4: before the result was saved";
}

async function untilNothingIsLeft(p) {
  const startedAt = performance.now();
  const elapsedMs = () => performance.now() - startedAt;
  while (survivors(p).length > 0 && elapsedMs() < LONGEST_SURVIVAL_MS) await sleep(5);
  return elapsedMs();
}

/** Checks and git work in the project's folder; the watchdog has our temporary folder in its argv. */
function survivors(p) {
  const isOurs = (pid) => {
    try {
      const folder = readlinkSync(`/proc/${pid}/cwd`);
      if (folder !== "/") return folder === p.root;
      return readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(p.temp);
    } catch {
      return false;
    }
  };
  return readdirSync("/proc").filter((name) => /^\d+$/.test(name) && isOurs(name));
}
