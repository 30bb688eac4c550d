// Kills runners, races them and fills their disk, and exits 1 if any promise breaks.
// docs/reliability.md describes the method. Usage: npm run stress [-- --quick] [-- --seed N]
import { parseArgs } from "node:util";
import { onFullDisk } from "./stress/full-disk.js";
import { killRunners } from "./stress/kills.js";
import { raceRunners } from "./stress/races.js";
import { Trial } from "./stress/trial.js";

const SIZES = {
  full: { kills: 1000, interrupts: 100, runners: 32, rounds: 5, pageStep: 1 },
  quick: { kills: 40, interrupts: 8, runners: 8, rounds: 1, pageStep: 3 },
};

const { values } = parseArgs({
  options: { quick: { type: "boolean" }, seed: { type: "string", default: "1" } },
});
if (process.platform !== "linux") {
  console.error("The stress test needs Linux, for /proc and tmpfs.");
  process.exit(2);
}

const size = values.quick ? SIZES.quick : SIZES.full;
const parts = {
  SIGKILL: (trial) => killRunners(trial, size.kills, ["SIGKILL"]),
  "SIGINT, SIGTERM and SIGHUP": (trial) =>
    killRunners(trial, size.interrupts, ["SIGINT", "SIGTERM", "SIGHUP"]),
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
