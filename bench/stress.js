// Kills runners, races them and fills their disk, and exits 1 if any promise breaks.
// docs/reliability.md describes the method. Usage: npm run stress [-- --quick] [-- --kills N] [-- --seed N]
import { parseArgs } from "node:util";
import { onFullDisk } from "./stress/full-disk.js";
import { killRunners, WAYS_TO_RUN } from "./stress/kills.js";
import { raceRunners } from "./stress/races.js";
import { killTransfers } from "./stress/transfers.js";
import { Trial } from "./stress/trial.js";

const SIZES = {
  full: { kills: 1000, interrupts: 100, runners: 32, rounds: 5, pageStep: 1 },
  quick: { kills: 40, interrupts: 8, runners: 8, rounds: 1, pageStep: 3 },
};

/** How the kills are divided. Each has a project of its own, and they run side by side. */
const SHARES = [
  ["plain", 0.25],
  ["plain", 0.25],
  ["shared", 0.18],
  ["clean", 0.14],
  ["detached", 0.1],
  ["push", 0.04],
  ["pull", 0.04],
];

function inLanes(trial, shares, total, signals) {
  const lanes = shares.map(([way, share], index) => {
    const kill = way in WAYS_TO_RUN ? killRunners : killTransfers;
    const work = kill(trial, {
      way,
      lane: `${way}-${index}`,
      wanted: Math.ceil(total * share),
      signals,
    });
    return work.catch((error) => trial.demand(false, error.stack));
  });
  return Promise.all(lanes);
}

const { values } = parseArgs({
  options: {
    quick: { type: "boolean" },
    kills: { type: "string" },
    seed: { type: "string", default: "1" },
  },
});
if (process.platform !== "linux") {
  console.error("The stress test needs Linux, for /proc and tmpfs.");
  process.exit(2);
}

const size = values.quick ? SIZES.quick : SIZES.full;
const parts = {
  SIGKILL: (trial) => inLanes(trial, SHARES, Number(values.kills ?? size.kills), ["SIGKILL"]),
  "SIGINT, SIGTERM and SIGHUP": (trial) =>
    inLanes(
      trial,
      [
        ["plain", 0.5],
        ["shared", 0.25],
        ["clean", 0.25],
      ],
      size.interrupts,
      ["SIGINT", "SIGTERM", "SIGHUP"],
    ),
  "Concurrent runners": (trial) => raceRunners(trial, size),
  "Full disk": (trial) => onFullDisk(trial, size),
};

console.log(`Seed ${values.seed}, Node ${process.version}`);
const failed = [];
const skipped = [];
for (const [name, part] of Object.entries(parts)) {
  console.log(`\n${name}`);
  const trial = new Trial(`${values.seed} ${name}`);
  const startedAt = performance.now();
  await part(trial).catch((error) => trial.demand(false, error.stack));
  trial.finish(performance.now() - startedAt);
  if (trial.violations > 0) failed.push(name);
  if (trial.wasSkipped) skipped.push(name);
}

const notRun = skipped.length > 0 ? ` NOT RUN: ${skipped.join("; ")}.` : "";
console.log(
  `\n${failed.length > 0 ? `VIOLATED: ${failed.join("; ")}.` : "No violations."}${notRun}`,
);
process.exitCode = failed.length > 0 ? 1 : 0;
