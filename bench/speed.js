// Times checkpoint against Turborepo, and prints Markdown. See docs/performance.md.
import { existsSync, statSync } from "node:fs";
import { cpus, tmpdir, totalmem } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { cleanRuns } from "./speed/clean.js";
import { manyPackages } from "./speed/packages.js";
import { loudCheck, manyTasksAndRuns, oneTask } from "./speed/scenarios.js";
import { configure, forget, prepareTools } from "./speed/tools.js";
import { commitAll, generateTree, write } from "./speed/tree.js";

const { values: options } = parseArgs({
  options: {
    sizes: { type: "string", default: "1000,10000,100000" },
    only: { type: "string", default: "sizes,tasks,packages,clean,log" },
    rounds: { type: "string" },
    seed: { type: "string", default: "1" },
    // Peers and trees are kept here between runs.
    folder: { type: "string", default: join(tmpdir(), "checkpoint-bench") },
  },
});
const sizes = options.sizes.split(",").map(Number);
const tools = prepareTools(join(options.folder, "peers"));
const roundsFor = (files) => Number(options.rounds ?? (files > 10_000 ? 9 : 21));

function treeOf(count, name = "tree") {
  const root = join(options.folder, `${name}-${count}-${options.seed}`);
  const finished = ".git/generated";
  if (!existsSync(join(root, finished))) {
    forget(root, ".");
    generateTree(root, count, options.seed);
    configure(root, ["true"]);
    commitAll(root);
    write(root, finished, "");
  }
  return root;
}

function printTable(header, rows) {
  const line = (cells) => `| ${cells.join(" | ")} |`;
  console.log(["", line(header), line(header.map(() => "---")), ...rows.map(line)].join("\n"));
}

const cost = ({ ms, megabytes }) => `${Math.round(ms)} ms, ${Math.round(megabytes)} MB`;
const ratio = (ours, theirs) => (ours.ms / theirs.ms).toFixed(2);

const machine = `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(`${machine}; Node ${process.version}, ${tools.versions}`);

if (options.only.includes("sizes")) {
  const results = sizes.map((size) => {
    const root = treeOf(size);
    return {
      ...oneTask(root, tools, roundsFor(size)),
      stateBytes: statSync(join(root, "state.json")).size,
    };
  });
  const columns = sizes.map((size) => `${size.toLocaleString("en")} files`);
  const row = (label, cell) => [label, ...results.map(cell)];
  const ratios = (noChange, first) => [
    row("`status`, nothing changed", (r) => ratio(r.status, r[noChange])),
    row("`status`, one file changed", (r) => ratio(r.changed, r[noChange])),
    ...(tools.executable
      ? [row("`status`, the executable", (r) => ratio(r.executable, r[noChange]))]
      : []),
    row("the floor of `status`", (r) => ratio(r.floor, r[noChange])),
    row("`verify`", (r) => ratio(r.verify, r[noChange])),
    row("first `run`", (r) => ratio(r.firstRun, r[first])),
    row("the floor of a first `run`", (r) => ratio(r.floorFirst, r[first])),
  ];
  printTable(["Ours / turbo's", ...columns], ratios("turbo", "turboFirst"));
  printTable(["Ours / its bare binary's", ...columns], ratios("binary", "binaryFirst"));
  printTable(
    ["Median time, peak memory", ...columns],
    [
      row("`status`, nothing changed", (r) => cost(r.status)),
      row("`status`, one file changed", (r) => cost(r.changed)),
      row("`verify`", (r) => cost(r.verify)),
      row("first `run`", (r) => cost(r.firstRun)),
      row("turbo, no change", (r) => cost(r.turbo)),
      row("turbo, first run", (r) => cost(r.turboFirst)),
      row("turbo's binary, no change", (r) => cost(r.binary)),
      row("turbo's binary, first run", (r) => cost(r.binaryFirst)),
      row("size of `state.json`", (r) => `${r.stateBytes} bytes`),
    ],
  );
}

if (options.only.includes("tasks")) {
  const { one, fifty, history } = manyTasksAndRuns(treeOf(10_000), tools, roundsFor(10_000));
  printTable(
    ["`status` over 10,000 files", "Cost", "Ratio"],
    [
      ["one task, one run", cost(one), "1"],
      ["50 tasks", cost(fifty), ratio(fifty, one)],
      ["one task, 50 runs in history", cost(history), ratio(history, one)],
    ],
  );
}

if (options.only.includes("packages")) {
  const { untracked, listed, unlisted } = manyPackages(treeOf(1000), tools, roundsFor(1000));
  printTable(
    ["`status` with 1,000 packages", "Cost", "Ratio"],
    [
      ["`trackEnvironment` off", cost(untracked), "1"],
      ["with the installer's list, as from npm", cost(listed), ratio(listed, untracked)],
      ["without one, as from bun", cost(unlisted), ratio(unlisted, untracked)],
    ],
  );
}

if (options.only.includes("clean")) {
  const rows = [0, 2000].map((packages) => {
    const rounds = Number(options.rounds ?? 9);
    const { inPlace, clean, commit } = cleanRuns(treeOf(10_000), packages, tools, rounds);
    const added = `${Math.round(clean.ms - inPlace.ms)} ms`;
    return [`${packages} packages of 50 files`, cost(inPlace), cost(clean), added, cost(commit)];
  });
  printTable(["10,000 files, and", "`run`", "`--clean`", "The copy adds", "`--rev`"], rows);
}

if (options.only.includes("log")) {
  const { ours, turbo, floor } = loudCheck(treeOf(10, "loud"), tools, Number(options.rounds ?? 5));
  printTable(
    ["500 MB of output", "Cost", "Ratio"],
    [
      ["checkpoint", cost(ours), ratio(ours, turbo)],
      ["the floor", cost(floor), ratio(floor, turbo)],
      ["turbo", cost(turbo), "1"],
    ],
  );
}
