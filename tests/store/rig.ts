import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { sealed } from "../../src/store/record.ts";
import { recordFileName } from "../../src/store/run-names.ts";
import { project, sh } from "../support/project.ts";

/** Prints the file `input`, then exits with `$EXIT`, which is no input: it can fail on any files. */
export const CHECK = { argv: sh("cat input; exit $EXIT"), files: ["input"] };
export const FAILING = { env: { EXIT: "1" } };

/** A project in which each of `names` is a `CHECK`. */
export function checks(names, options = {}) {
  const tasks = Object.fromEntries(names.map((name) => [name, CHECK]));
  return project({ tasks, files: { input: "A\n" }, ...options });
}

/** The paths of a task's records in history, oldest first. */
export function recordFiles(p, task) {
  const names = readdirSync(p.path("evidence/runs", task)).filter((name) => name.endsWith(".json"));
  return names.sort().map((name) => `evidence/runs/${task}/${name}`);
}

/** Adds a changed copy of a run to history, as if it had been made at another time or place. */
export function plantRun(p, original, { order, imported = false, ...changes }) {
  const run = sealed({ ...original, runId: `${order}-0000abcd`, ...changes });
  const folder = `evidence/runs/${run.task}`;
  p.write(`${folder}/${recordFileName(run)}`, JSON.stringify(run));
  for (const kind of ["log", "manifest"]) {
    p.write(`${folder}/${run.runId}.${kind}`, p.read(`${folder}/${original.runId}.${kind}`));
  }
  if (imported) p.write(`${folder}/${run.runId}.imported`, "");
  return run;
}

export const orderOf = ({ runId }) => Number.parseInt(runId, 10);

/** Every file below `folder` with its bytes, apart from the stat cache. */
export function snapshot(folder) {
  const names = readdirSync(folder, { recursive: true }).filter(
    (name) => statSync(join(folder, name)).isFile() && !name.endsWith("stat-cache"),
  );
  return Object.fromEntries(
    names.map((name) => [name, readFileSync(join(folder, name), "latin1")]),
  );
}
