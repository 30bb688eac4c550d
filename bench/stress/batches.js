// Kills are made in batches, each with a project and dice of its own. So the choices depend on the
// seed alone, whatever the number of workers.
import { killRunners, WAYS_TO_RUN } from "./kills.js";
import { killTransfers } from "./transfers.js";

const KILLS_A_BATCH = 250;

/** Makes `total` kills, divided by `shares`, with `workers` batches going on at once. */
export async function killInBatches(trial, { shares, total, signals, workers }) {
  const queue = batchesOf(shares, total);
  const planned = queue.reduce((sum, { wanted }) => sum + wanted, 0);
  const startedAt = performance.now();
  const work = async () => {
    for (let batch = queue.shift(); batch; batch = queue.shift()) {
      const kill = batch.way in WAYS_TO_RUN ? killRunners : killTransfers;
      await kill(trial, { ...batch, signals }).catch((error) => trial.demand(false, error.stack));
      const seconds = Math.round((performance.now() - startedAt) / 1000);
      const progress = `${trial.figure("hit in all")} of ${planned} after ${seconds} s`;
      console.log(`  ${batch.lane} is done: ${progress}, ${trial.violations} violations`);
    }
  };
  await Promise.all(Array.from({ length: workers }, work));
}

/** The kinds take turns, so that a test that is stopped early has tried them all. */
function batchesOf(shares, total) {
  const batches = Object.entries(shares).flatMap(([way, share]) => {
    const kills = Math.ceil((total * share) / 100);
    const count = Math.ceil(kills / KILLS_A_BATCH);
    return Array.from({ length: count }, (_, index) => ({
      way,
      lane: `${way}-${index + 1}`,
      wanted: Math.floor((kills + index) / count),
      position: index / count,
    }));
  });
  return batches.sort((a, b) => a.position - b.position);
}
