import { fileURLToPath } from "node:url";
import { execute } from "../speed/measure.js";
import { sourcePath, write } from "../speed/tree.js";
import { bareRemote, fillHistory, project } from "./project.js";

const TASKS_FLOOR = fileURLToPath(new URL("floor-tasks.cjs", import.meta.url));

const tasksOf = (count, define) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`t${at}`, define(at)]));

/** Each measures some jobs at a given size, in a scratch folder. */
export const CASES = {
  runs: { size: 100, unit: "runs", measure: longHistory },
  tasks: { size: 50, unit: "tasks", measure: trivialTasks },
  needs: { size: 30, unit: "tasks", measure: chainOfNeeds },
  logs: { size: 3, unit: "logs of 10 MB", measure: largeLogs },
  manifests: { size: 10_000, unit: "files", measure: tasksOverSameFiles },
};

/** Half of the runs are failures, all on the same inputs, which is the most work for the order. */
function longHistory(folder, count) {
  const tasks = { t: { argv: ["test", "-e", "../passes"], files: [".gitignore"] } };
  const [author, other] = ["author", "other"].map((name) =>
    project(folder, name, { tasks, keepRuns: 5000 }),
  );
  try {
    author.run("run");
  } catch {
    write(folder, "passes", "");
  }
  author.run("run");
  fillHistory(author.root, "t", count - 1);
  author.run("run", "t");

  const remote = bareRemote(folder);
  const costs = {
    "`push`": author.measure("push", remote),
    "first `pull`": other.measure("pull", remote),
    "`pull` that brings nothing": other.measure("pull", remote),
    "`verify` after it": other.measure("verify"),
  };
  write(author.root, "checks/registry.json", { tasks, keepRuns: 1 });
  return { ...costs, "`run` that prunes them all": author.measure("run", "t") };
}

function trivialTasks(folder, count) {
  const many = project(folder, "many", { tasks: tasksOf(count, (at) => ["true", String(at)]) });
  const bare = project(folder, "bare", { tasks: {} });
  const perTask = (cost) => ({ ...cost, note: `${Math.round(cost.ms / count)} ms a task` });
  return {
    "`run` of tasks that do nothing": perTask(many.measure("run", "--quiet")),
    "the floor of that": perTask(bare.measureScript(TASKS_FLOOR, String(count))),
  };
}

function chainOfNeeds(folder, count) {
  const link = (at) => ({ argv: ["true"], needs: at === 0 ? [] : [`t${at - 1}`] });
  const chain = project(folder, "chain", { tasks: tasksOf(count, link) });
  return {
    "`run` of a chain of `needs`": chain.measure("run", "--quiet"),
    "`status` of it": chain.measure("status"),
  };
}

function largeLogs(folder, count) {
  const tasks = tasksOf(count, (at) => ["sh", "-c", `yes "line of task ${at}" | head -c 10000000`]);
  const loud = project(folder, "loud", { tasks });
  loud.run("run", "--quiet");
  return { "`push` of large logs": loud.measure("push", bareRemote(folder)) };
}

function tasksOverSameFiles(folder, count) {
  const wide = project(folder, "wide", { tasks: tasksOf(20, () => ["true"]) });
  for (let at = 0; at < count; at++) write(wide.root, sourcePath(at), String(at));
  const run = wide.measure("run", "--quiet");
  const kibibytes = Number.parseInt(
    execute(["du", "-sk", "evidence/runs"], { cwd: wide.root }).stdout,
    10,
  );
  const note = `${((kibibytes * 1024) / 1e6).toFixed(1)} MB of history`;

  const remote = bareRemote(folder);
  return {
    "`run` of 20 tasks over the same files": { ...run, note },
    "`push` of them": wide.measure("push", remote),
  };
}
