import { execFileSync } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { check, describe, Project, showsDamage } from "./project.js";

// It ends when we close the gate, so that all runners come to record in the same moment.
const GATED = 'exec 3<"$HOME/gate"; echo arrived >>"$HOME/witness"; cat <&3; exit $EXIT';
const ALONE = 'mkdir "$HOME/inside" || exit 9; echo ran >>"$HOME/witness"; rmdir "$HOME/inside"';

export async function raceRunners(trial, { runners, rounds }) {
  const names = Array.from({ length: runners }, (_, index) => `t${index}`);
  const tasks = Object.fromEntries(names.map((name) => [name, check(GATED)]));
  const p = new Project(trial.folder, { ...tasks, shared: check(ALONE) });
  execFileSync("mkfifo", [join(p.home, "gate")]);
  trial.count("runners at once", runners);

  for (let round = 1; round <= rounds; round++) {
    await whileReading(trial, p, () => recordTogether(trial, p, names, round));
    await whileReading(trial, p, () => contend(trial, p, runners));
  }
}

async function recordTogether(trial, p, names, round) {
  const gate = openSync(join(p.home, "gate"), "r+");
  const allArrived = p.witnessed().length + names.length;
  const dice = trial.dice(round);
  const exits = names.map(() => dice.pick([0, 0, 3]));
  const runs = names.map((name, index) => p.cli(["run", name], { EXIT: String(exits[index]) }));
  const endedEarly = Promise.race(runs).then(() => true);
  while (p.witnessed().length < allArrived) {
    if (await Promise.race([endedEarly, sleep(20, false)])) break;
  }
  closeSync(gate);

  const results = await Promise.all(runs);
  const [records, history] = [p.records(), await entriesOf(p)];
  for (const [index, name] of names.entries()) {
    const { code, stderr } = results[index];
    const kept = history.filter(({ task }) => task === name);
    const isSaved = records[name]?.runId === kept[0]?.runId && records[name]?.exitCode === code;
    trial.demand(code === exits[index], `the runner of ${name} exited ${code}: ${stderr}`);
    trial.demand(isSaved && kept.length === round, `a record of ${name} was lost`);
    trial.count("records of different tasks");
  }
}

async function contend(trial, p, runners) {
  const executions = async () =>
    (await entriesOf(p)).filter(({ task, executed }) => task === "shared" && executed);
  const linesBefore = p.witnessed().length;
  const known = new Set((await executions()).map(({ runId }) => runId));

  const runs = Array.from({ length: runners }, () => p.cli(["run", "shared", "--json"]));
  const rows = (await Promise.all(runs)).map(({ stdout }) => JSON.parse(stdout).tasks?.[0]);

  const executed = rows.filter((row) => row?.executed).length;
  const refused = rows.filter((row) => row?.refusal?.code === "already-running").length;
  const recorded = (await executions()).filter(({ runId }) => !known.has(runId));
  trial.demand(
    executed > 0 && executed + refused === runners,
    "a runner neither ran nor was refused",
  );
  trial.demand(
    recorded.every(({ status }) => status === "passed"),
    "two runs of a task overlapped",
  );
  trial.demand(
    recorded.length === executed && p.witnessed().length - linesBefore === executed,
    `${executed} runners executed, and ${recorded.length} are recorded`,
  );
  trial.count("runners of one task that ran", executed);
  trial.count("runners of one task that were refused", refused);
}

/** A reader takes no lock, and must still never mistake a write for damage or a crash. */
async function whileReading(trial, p, work) {
  let isOver = false;
  const working = work().finally(() => {
    isOver = true;
  });
  const reading = async () => {
    while (!isOver) {
      for (const task of Object.values(await p.verdicts())) {
        trial.demand(
          !showsDamage(task) && task.status !== "unverified",
          `a reader saw that ${describe(task)}`,
        );
      }
      trial.count("readings meanwhile");
      await sleep(50);
    }
  };
  await Promise.all([working, reading()]);
}

async function entriesOf(p) {
  return JSON.parse((await p.cli(["history", "--json"])).stdout).entries;
}
