// Runs each job at one and ten times its size, and prints Markdown. See docs/performance.md.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { CASES } from "./growth/cases.js";

const { values: options } = parseArgs({
  options: { only: { type: "string", default: Object.keys(CASES).join() } },
});

const cost = ({ ms, megabytes, note }) =>
  [`${Math.round(ms)} ms`, `${Math.round(megabytes)} MB`, ...(note ? [note] : [])].join(", ");

function measuredAt(name, scale) {
  const folder = mkdtempSync(join(tmpdir(), "checkpoint-growth-"));
  try {
    return CASES[name].measure(folder, CASES[name].size * scale);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

console.log("| CPU time, peak memory | Size | At that size | At ten times | Time grows by |");
console.log("| --- | --- | --- | --- | --- |");
for (const name of options.only.split(",")) {
  const { size, unit } = CASES[name];
  const [small, large] = [measuredAt(name, 1), measuredAt(name, 10)];
  for (const job of Object.keys(small)) {
    const growth = (large[job].ms / small[job].ms).toFixed(1);
    const cells = [job, `${size.toLocaleString("en")} ${unit}`, cost(small[job]), cost(large[job])];
    console.log(`| ${[...cells, growth].join(" | ")} |`);
  }
}
