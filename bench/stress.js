// Kills runners, races them and fills their disk, and exits 1 if any promise breaks.
// docs/reliability.md describes the method.
// Usage: npm run stress -- [--quick] [--kills N] [--interrupts N] [--only PART] [--workers N] [--seed N]
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { killInBatches } from "./stress/batches.js";
import { onFullDisk } from "./stress/full-disk.js";
import { raceRunners } from "./stress/races.js";
import { Trial } from "./stress/trial.js";

const SIZES = {
  full: { kills: 1000, interrupts: 1000, runners: 32, rounds: 5, pageStep: 1 },
  quick: { kills: 40, interrupts: 8, runners: 8, rounds: 1, pageStep: 3 },
};

/** How the signals are divided, in percent. */
const KILL_SHARES = { plain: 24, bare: 34, shared: 18, clean: 10, detached: 8, push: 3, pull: 3 };
const INTERRUPT_SHARES = { plain: 50, shared: 25, clean: 25 };

const { values } = parseArgs({
  options: {
    quick: { type: "boolean" },
    kills: { type: "string" },
    interrupts: { type: "string" },
    only: { type: "string", multiple: true },
    workers: { type: "string", default: String(availableParallelism()) },
    seed: { type: "string", default: "1" },
  },
});
if (process.platform !== "linux") refuse("The stress test needs Linux, for /proc and tmpfs.");

const size = values.quick ? SIZES.quick : SIZES.full;
const kills = countIn("kills") ?? size.kills;
const interrupts = countIn("interrupts") ?? size.interrupts;
const workers = countIn("workers");
const parts = {
  kills: [
    "SIGKILL",
    (trial) =>
      killInBatches(trial, { shares: KILL_SHARES, total: kills, signals: ["SIGKILL"], workers }),
  ],
  interrupts: [
    "SIGINT, SIGTERM and SIGHUP",
    (trial) =>
      killInBatches(trial, {
        shares: INTERRUPT_SHARES,
        total: interrupts,
        signals: ["SIGINT", "SIGTERM", "SIGHUP"],
        workers,
      }),
  ],
  races: ["Concurrent runners", (trial) => raceRunners(trial, size)],
  disk: ["Full disk", (trial) => onFullDisk(trial, size)],
};
const chosen = values.only ?? Object.keys(parts);
if (!chosen.every((key) => Object.hasOwn(parts, key)))
  refuse(`--only takes one of: ${Object.keys(parts).join(", ")}.`);

function countIn(option) {
  const text = values[option];
  if (text === undefined) return undefined;
  return /^[1-9]\d*$/.test(text) ? Number(text) : refuse(`--${option} takes a number from 1 up.`);
}

function refuse(message) {
  console.error(message);
  process.exit(2);
}

console.log(`Seed ${values.seed}, Node ${process.version}`);
const failed = [];
const skipped = [];
for (const [name, part] of chosen.map((key) => parts[key])) {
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
