import { appendFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execute, race } from "./measure.js";
import { configure, forget } from "./tools.js";
import { sourcePath, write } from "./tree.js";

const OUR_RECORDS = ["state.json", "evidence"];
const TURBO_CACHES = [".turbo", "node_modules"];
const VERIFIED = /^VERIFIED/m;

/** One task over the whole tree: first runs, then everything that follows a pass. */
export function oneTask(cwd, tools, rounds) {
  const { checkpoint, executable, floor, turbo, turboBinary, env } = tools;
  const options = { cwd, env, rounds };
  const cold = (argv, paths, expect) => ({ argv, expect, before: () => forget(cwd, ...paths) });
  const first = race(
    {
      firstRun: cold(checkpoint("run"), OUR_RECORDS, VERIFIED),
      turboFirst: cold(turbo, TURBO_CACHES, /cache miss/),
      floorFirst: { argv: floor("run") },
      binaryFirst: cold(turboBinary, TURBO_CACHES, /cache miss/),
    },
    options,
  );

  const edited = join(cwd, sourcePath(7));
  const original = readFileSync(edited);
  const unchanged = race(
    {
      status: { argv: checkpoint("status"), expect: VERIFIED },
      turbo: { argv: turbo, expect: /cache hit/ },
      floor: { argv: floor("status") },
      ...(executable && { executable: { argv: [executable, "status"], expect: VERIFIED } }),
      verify: { argv: checkpoint("verify"), expect: VERIFIED },
      binary: { argv: turboBinary, expect: /cache hit/ },
      changed: {
        argv: checkpoint("status"),
        expect: /file-7\.ts changed/,
        before: () => appendFileSync(edited, "\n"),
        after: () => writeFileSync(edited, original),
      },
    },
    options,
  );
  return { ...first, ...unchanged };
}

/** `status` with one task, with fifty over the same files, and with one whose history is full. */
export function manyTasksAndRuns(tree, tools, rounds) {
  const { checkpoint, env } = tools;
  const task = (number) => [
    `check-${number}`,
    { argv: ["true", String(number)], files: ["src/**"] },
  ];
  const prepare = (name, taskCount, runCount) => {
    const cwd = `${tree}-${name}`;
    forget(cwd, ".");
    cpSync(tree, cwd, { recursive: true });
    forget(cwd, ...OUR_RECORDS);
    const tasks = Object.fromEntries(
      Array.from({ length: taskCount }, (_, number) => task(number)),
    );
    write(cwd, "checks/registry.json", { tasks });
    for (let run = 0; run < runCount; run++) execute(checkpoint("run", "--all"), { cwd, env });
    return { cwd, argv: checkpoint("status"), expect: VERIFIED };
  };
  const cases = {
    one: prepare("one", 1, 1),
    fifty: prepare("fifty", 50, 1),
    history: prepare("history", 1, 50),
  };
  const results = race(cases, { env, rounds });
  for (const { cwd } of Object.values(cases)) forget(cwd, ".");
  return results;
}

/** A check that prints 500 MB of text, all of it logged, with a secret to look for. */
export function loudCheck(cwd, tools, rounds) {
  const line = "ok 1234 - the quick brown fox jumps over the lazy dog, in src/module/file.test.ts";
  write(cwd, "loud.sh", `yes "${line}" | head -c 500000000\n`);
  configure(cwd, ["sh", "loud.sh"], { maxLogBytes: 2 ** 30 });
  const env = { ...tools.env, API_TOKEN: "made-up-token-for-the-benchmark" };
  const cleanUp = (paths) => ({
    before: () => forget(cwd, ...paths),
    after: () => forget(cwd, ...paths),
  });
  return race(
    {
      ours: { argv: tools.checkpoint("run"), ...cleanUp(OUR_RECORDS) },
      turbo: { argv: tools.turbo, ...cleanUp(TURBO_CACHES) },
      floor: { argv: tools.logFloor("floor.log", "sh", "loud.sh"), ...cleanUp(["floor.log"]) },
    },
    { cwd, env, rounds },
  );
}
