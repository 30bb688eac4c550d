// Runs a check with no free page on the disk, then one, and so on until it fits, so that the disk
// fills up at every write in turn. Prints what it saw as JSON.
import { rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { check, describe, Project, showsDamage } from "./project.js";

const MOST_PAGES = 100;
const [home, disk, pageStep] = process.argv.slice(2);
const filler = join(disk, "filler");

// They make the state file several pages long, so that a write can be cut short in its middle.
const bystanders = ["a", "b", "c", "d", "e", "f"];
const tasks = Object.fromEntries(bystanders.map((name) => [name, check("true")]));
const script = 'echo "exit $EXIT" >>"$HOME/witness"; seq 8000; exit $EXIT';
const p = new Project(home, { ...tasks, t: check(script) }, { root: join(disk, "project") });
const othersRecords = () => JSON.stringify(bystanders.map((name) => p.records()[name]));

const outcomes = [];
const violations = [];

/** Resolves to whether the run had room. */
async function runWith(pages, exit) {
  const demand = (holds, what) =>
    holds || violations.push(`${pages} pages free, exit ${exit}: ${what}`);
  const recovery = await p.cli(["run", "t"], { EXIT: "0" });
  demand(recovery.code === 0, `with room again, the run said ${recovery.stderr}`);
  const [others, before] = [othersRecords(), p.records().t];

  const { bavail, bsize } = statfsSync(disk);
  writeFileSync(filler, Buffer.alloc((bavail - pages) * bsize));
  const { code, stdout, stderr } = await p.cli(["run", "t"], { EXIT: exit });
  const { t } = await p.verdicts();
  rmSync(filler);

  const isFull = (stdout + stderr).includes("the disk is full");
  const isUntouched = p.records().t.runId === before.runId;
  demand(othersRecords() === others, "other tasks' records changed");
  demand(/^(error: .*the disk is full.*\n)?$/.test(stderr), `the runner said ${stderr}`);
  demand(isFull ? code !== 0 : code === Number(exit), `the runner exited ${code}`);
  demand(t.status !== "passed" || p.witnessed().at(-1) === "exit 0", "false pass");
  demand(!isUntouched || t.status === "passed", `nothing started, yet ${describe(t)}`);
  demand(t.status !== "running" && !showsDamage(t), describe(t));

  const reason = t.reasons.at(-1)?.code ?? "passed";
  if (!isFull) outcomes.push("runs that had room");
  else if (isUntouched) outcomes.push("runs refused with the earlier pass standing");
  else outcomes.push(`runs that met a full disk and ended as ${reason}`);
  return !isFull;
}

await p.cli(["run"], { EXIT: "0" });
let hadRoom = false;
for (let pages = 0; !hadRoom && pages < MOST_PAGES; pages += Number(pageStep)) {
  hadRoom = [await runWith(pages, "0"), await runWith(pages, "1")].every(Boolean);
  if (hadRoom && pages === 0) violations.push("the disk was never full");
}
if (!hadRoom) violations.push(`no run fitted into ${MOST_PAGES} pages`);
console.log(JSON.stringify({ outcomes, violations }));
