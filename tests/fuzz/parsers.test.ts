import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { readBunLock } from "../../src/ecosystems/javascript/lockfiles/bun.ts";
import { readNpmLock } from "../../src/ecosystems/javascript/lockfiles/npm.ts";
import { readPnpmLock } from "../../src/ecosystems/javascript/lockfiles/pnpm.ts";
import { readYarnLock } from "../../src/ecosystems/javascript/lockfiles/yarn.ts";
import { calledAmong, callsIn } from "../../src/ecosystems/javascript/script-calls.ts";
import { readPoetryLock, readUvLock } from "../../src/ecosystems/python/lockfiles.ts";
import { commandsIn } from "../../src/ecosystems/shell/parse.ts";
import { init } from "../../src/init/init.ts";
import { parseManifest } from "../../src/inputs/manifest.ts";
import { Scan } from "../../src/inputs/scan.ts";
import { findSuspects } from "../../src/inputs/suspects/find.ts";
import { loadProject } from "../../src/project/project.ts";
import { parseRegistry } from "../../src/registry/load.ts";
import { status } from "../../src/status/status.ts";
import { CheckpointError } from "../../src/support/errors.ts";
import { JunitReader } from "../../src/test-results/junit.ts";
import { InvalidReport } from "../../src/test-results/report-file.ts";
import { TrxReader } from "../../src/test-results/trx.ts";
import { NAMED_TRANSCRIPTS } from "../ecosystems/named-transcripts.ts";
import { TRANSCRIPTS } from "../ecosystems/transcripts.ts";
import { project } from "../support/project.ts";
import { judgeOutput } from "../test-results/examine.ts";
import { damaged, fuzz } from "./fuzz.ts";
import * as samples from "./samples.ts";

const refusing = (Kind, runs?) => ({ isRefusal: (error) => error instanceof Kind, runs });

test("globs", async () => {
  const p = project({ files: { "src/a.ts": "", [`${"a".repeat(200)}/${"ab".repeat(99)}`]: "" } });
  const read = async (text) => {
    const tasks = { t: { argv: ["true"], cwd: "src", files: ["src", text], outputs: [text] } };
    const subject = {
      root: p.root,
      env: p.env,
      registry: parseRegistry(JSON.stringify({ tasks })),
    };
    await findSuspects(subject, new Scan(subject), [...subject.registry.tasks.values()]);
  };
  const inputs = damaged(samples.GLOBS, ["**/", "*a", "{a,b}", "a/", "{a,", "[a-z]", "@(a|b)"]);
  await fuzz("globs", inputs, read, refusing(CheckpointError, 100));
});

test("registries", async () => {
  const inputs = damaged([samples.REGISTRY], ["//", "/*", '"a",', '{"a":', "a/"]);
  await fuzz("registries", inputs, parseRegistry, refusing(CheckpointError));
});

async function expectWholeCounts(expectations, output) {
  const { tests } = await judgeOutput(expectations, output);
  for (const amount of Object.values(tests ?? {})) {
    expect(Number.isSafeInteger(amount) && amount >= 0, "a count that can be stored").toBe(true);
  }
}

test("TAP", async () => {
  const inputs = damaged([samples.TAP], ["    ", "ok\n", "1..9", "Bail out!", "  ---\n", "# "]);
  await fuzz("TAP", inputs, (text) => expectWholeCounts({ tap: true }, text));
});

test("summaries", async () => {
  const outputs = Object.values({ ...TRANSCRIPTS, ...NAMED_TRANSCRIPTS }).map((it) => it.output);
  const inputs = damaged(outputs, [" > ", " › ", "1 passed, ", "::", " (", " ... ", "✔ "]);
  const read = (text) => expectWholeCounts({ minTests: 1 }, text);
  await fuzz("summaries", inputs, read, { runs: 300 });
});

test("XML reports", async () => {
  const words = ["<testsuite>", "<testcase>", "<a>", "&#0;", "<!--", "<InnerResults>"];
  const read = (text) => {
    const reader = text.includes("<TestRun") ? new TrxReader() : new JunitReader("/p");
    reader.write(text);
    reader.end();
  };
  const inputs = damaged([samples.JUNIT, samples.TRX], words);
  await fuzz("XML reports", inputs, read, refusing(InvalidReport));
});

test("scripts", async () => {
  const scripts = new Map([["test:unit", "vitest"]]);
  const read = (text) => {
    for (const call of commandsIn(text, ".").flatMap(callsIn)) calledAmong(scripts, call);
  };
  const words = ["$(", "npm ", "sh -c ", "cd a;", " && ", "<<A\n", "\\\n", "`"];
  await fuzz("scripts", damaged(samples.SCRIPTS, words), read);
});

test("lockfiles", async () => {
  const p = project({ files: { "package.json": '{"dependencies":{"a":"^1.0.0"}}' } });
  const read = (text) => {
    for (const reader of [readUvLock, readPoetryLock]) reader(text);
    for (const reader of [readPnpmLock, readYarnLock, readBunLock, readNpmLock]) {
      const graph = reader(text, p.root);
      const direct = graph.members.flatMap((it) => [...it.production, ...it.development]);
      for (const locked of direct.slice(0, 20)) graph.dependenciesOf(locked);
    }
  };
  const inputs = damaged(Object.values(samples.LOCKFILES), ["  ", "@", "node_modules/", "(a)"]);
  await fuzz("lockfiles", inputs, read, refusing(SyntaxError));
});

const {
  ".github/workflows/ci.yml": github,
  ".gitlab-ci.yml": gitlab,
  ...builds
} = samples.PROJECT_FILES;

test.each([
  ["workflows", { ".github/workflows/ci.yml": github, ".gitlab-ci.yml": gitlab }],
  ["build files", builds],
])("%s", async (name, files) => {
  const p = project({ files: { "package.json": builds["package.json"], "tests/test_a.py": "" } });
  for (const program of ["npm", "make", "just", "task", "python3", "cargo", "cmake", "ctest"]) {
    p.write(`../bin/${program}`, "", 0o755);
  }
  const read = async (text, sample) => {
    const path = Object.keys(files).find((each) => files[each] === sample);
    p.write(path, text);
    await init(p.root, { PATH: `${p.home}/bin` }, { dryRun: true }).finally(() => {
      if (path === "package.json") p.write(path, sample);
      else p.remove(path);
    });
  };
  const words = ["$(", "${{", "npm test && ", "cd a; ", "{a,b}", "  ", "- ", "*shared", "a "];
  await fuzz(name, damaged(Object.values(files), words), read, { runs: 50 });
});

test("records", async () => {
  const p = project({ files: { a: "" }, tasks: { t: ["true"] } });
  await p.ok("run", "-q");
  await p.ok("note", "Half-way");
  const stored = readdirSync(p.path("evidence"), { recursive: true })
    .map((path) => `evidence/${path}`)
    .filter((path) => /\.json$/.test(path));
  const files = new Map(["state.json", ...stored].map((path) => [p.read(path), path]));
  p.write("a", "edited");
  const read = async (text, sample) => {
    p.write(files.get(sample), text);
    try {
      const { ok } = await status(loadProject(p.root, p.env), {});
      expect(ok, "no record makes a pass of an edited file").toBe(false);
    } finally {
      p.write(files.get(sample), sample);
    }
  };
  await fuzz("records", damaged([...files.keys()]), read, refusing(CheckpointError, 60));
});

test("manifests", async () => {
  await fuzz("manifests", damaged([`${"0".repeat(64)} f "a\\n"\n`]), parseManifest);
});
