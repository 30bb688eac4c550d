import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

const GNU_TIME = "/usr/bin/time";

/**
 * Times each case `rounds` times, taking turns, so that a slow minute falls on all alike. A case is
 * `{ argv, before?, after?, expect? }`. An extra first round warms up, and checks what
 * each prints.
 */
export function race(cases, { cwd, env, rounds }) {
  const names = Object.keys(cases);
  const times = new Map(names.map((name) => [name, []]));
  const peaks = new Map();
  for (let round = 0; round <= rounds; round++) {
    for (const name of round % 2 === 0 ? names : names.toReversed()) {
      const { argv, before, after, expect } = cases[name];
      const where = { cwd: cases[name].cwd ?? cwd, env };
      before?.();
      if (round === 0) peaks.set(name, warmUp(argv, where, expect));
      else times.get(name).push(timed(argv, where));
      after?.();
    }
  }
  return Object.fromEntries(
    names.map((name) => [name, { ms: median(times.get(name)), megabytes: peaks.get(name) }]),
  );
}

export function execute(argv, options) {
  const result = spawnSync(argv[0], argv.slice(1), { encoding: "utf8", ...options });
  if (result.status !== 0)
    throw new Error(`${argv.join(" ")} failed: ${result.error ?? result.stderr}`);
  return result;
}

function timed(argv, where) {
  const start = performance.now();
  execute(argv, { ...where, stdio: "ignore" });
  return performance.now() - start;
}

/** Returns the peak memory of the largest process in megabytes, where GNU time can tell. */
function warmUp(argv, where, expect) {
  const canWeigh = process.platform === "linux" && existsSync(GNU_TIME);
  const stdio = ["ignore", expect ? "pipe" : "ignore", "pipe"];
  const { stdout, stderr } = execute(canWeigh ? [GNU_TIME, "-f", "%M", ...argv] : argv, {
    ...where,
    stdio,
  });
  if (expect && !expect.test(stdout))
    throw new Error(`${argv.join(" ")} did not print ${expect}:\n${stdout}`);
  return canWeigh ? (Number(stderr.trim().split("\n").at(-1)) * 1024) / 1e6 : Number.NaN;
}

function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
