import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { node, sh } from "../../support/project.ts";
import { PUPPET, puppets } from "../../support/puppet.ts";
import { adviceOf, cleanProject } from "./support.ts";

const IGNORES = "/state.json*\n/evidence/\nnode_modules\n.env*\ndist\n";

const lockOf = (version) => ({
  lockfileVersion: 3,
  packages: { "": { dependencies: { dep: version } }, "node_modules/dep": { version } },
});

function lock(p, version) {
  p.write("package.json", JSON.stringify({ dependencies: { dep: version } }));
  p.write("package-lock.json", JSON.stringify(lockOf(version)));
}

function install(p, version) {
  p.write("node_modules/dep/package.json", JSON.stringify({ name: "dep", version }));
  p.write("node_modules/.package-lock.json", JSON.stringify(lockOf(version)));
}

function withOldLockfile(tasks) {
  const p = cleanProject({ git: true, files: { ".gitignore": IGNORES, "t.js": "" }, tasks });
  lock(p, "1.0.0");
  p.commit();
  lock(p, "2.0.0");
  install(p, "2.0.0");
  return p;
}

test.each([
  [["--rev", "HEAD"], false],
  [["--staged"], false],
  [["--rev", "HEAD~"], true],
])("%s is refused if its lockfile is not installed, with a way on", async (choice, commits) => {
  // The lockfile is no input, and so is not in the copy.
  const p = withOldLockfile({ t: { argv: ["node", "t.js"], files: ["t.js"] } });
  if (commits) p.commit();
  const { json } = await p.cli("run", ...choice, "--json");
  expect(json.tasks[0].refusal).toMatchObject({
    code: "NOT_READY",
    message: expect.stringContaining("dep is 2.0.0, not 1.0.0"),
  });
  expect(json.next).toMatch(/ && npm ci$/);

  p.git(...json.nextStep.commands[0]);
  install(p, JSON.parse(p.read("package.json")).dependencies.dep);
  await p.ok("run", ...(commits ? ["--rev", "HEAD"] : choice));
});

test("it is not refused if a prerequisite installs those packages in the copy", async () => {
  const p = withOldLockfile({
    install: {
      argv: sh("mkdir node_modules; touch node_modules/dep.js"),
      outputs: ["node_modules"],
    },
    t: { argv: node('require("dep")'), needs: ["install"] },
    venv: { argv: ["true"], outputs: [".venv"], trackEnvironment: false },
    stale: { argv: ["node", "t.js"], needs: ["venv"] },
  });
  const { tasks } = (await p.cli("run", "--rev", "HEAD", "--json")).json;
  expect(tasks.filter(({ status }) => status !== "passed")).toMatchObject([
    { name: "stale", refusal: { code: "NOT_READY" } },
  ]);
});

test("the copy has the settings files that are recorded, and the files that choose the toolchain", async () => {
  const p = cleanProject({
    git: true,
    files: { ".gitignore": IGNORES, a: "", ".python-version": "3\n" },
    tasks: { t: { argv: sh("ls -A | grep -v .git; cat .env ../.tool-versions"), files: ["a"] } },
  });
  p.writeAll({ "../shared-env": "A=1\n", "../.tool-versions": "nodejs 20\n", ".env.bak": "" });
  symlinkSync("../shared-env", p.path(".env"));
  await p.ok("run", "--clean");
  expect(p.read("evidence/t.log")).toBe(".env\n.python-version\na\nA=1\nnodejs 20\n");
  p.write("../shared-env", "A=2\n");
  expect(await p.verdict("t")).toBe("pending environment-changed");
});

test("a settings file that is edited between two tasks reaches the second, whose run records it", async () => {
  const p = cleanProject({
    git: true,
    files: { ".gitignore": IGNORES },
    tasks: {
      first: { argv: PUPPET, trackEnvironment: false },
      t: { argv: ["cat", ".env"], needs: ["first"] },
    },
  });
  p.write(".env", "A=1");
  const checks = await puppets(p);
  const running = p.start("run", "--clean");
  const first = await checks.next();
  p.write(".env", "A=2");
  first.exit(0);
  expect([(await running.done).code, p.read("evidence/t.log")]).toEqual([0, "A=2"]);
});

test("a task that lists its prerequisite's build is not sent round in a circle", async () => {
  const p = cleanProject({
    git: true,
    files: { ".gitignore": IGNORES, src: "" },
    tasks: {
      build: { argv: sh("mkdir -p dist; cp src dist"), files: ["src"], outputs: ["dist"] },
      t: { argv: ["cat", "dist/src"], files: ["dist"], needs: ["build"] },
    },
  });
  const ran = await p.cli("run", "--clean", "--json");
  expect(ran.json.tasks[1].reasons[0].hint).toContain('"needs" covers it');
  await p.ok(...adviceOf(ran));
  await p.ok("verify", "--clean");
});
