import { execFileSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { cleanEnvironment, REPOSITORY, start } from "../support/cli.ts";
import { project, sh } from "../support/project.ts";

const manifest = JSON.parse(readFileSync(join(REPOSITORY, "package.json"), "utf8"));
const home = realpathSync(mkdtempSync(join(tmpdir(), "checkpoint-package-")));
const consumer = join(home, "consumer");
const installed = join(consumer, "node_modules", manifest.name);
const env = cleanEnvironment(home);

beforeAll(() => {
  // Some releases of npm run `prepare` despite --ignore-scripts. So it packs a copy that has no
  // scripts, and can never rebuild the dist/ that other tests are running.
  const source = join(home, "source");
  for (const entry of ["LICENSE", ...manifest.files]) {
    const from = join(REPOSITORY, entry);
    if (existsSync(from)) cpSync(from, join(source, entry), { recursive: true });
  }
  writeFileSync(join(source, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
  const pack = ["pack", "--ignore-scripts", "--offline", "--json", "--no-update-notifier"];
  const [packed] = JSON.parse(execFileSync("npm", pack, { cwd: source, env, encoding: "utf8" }));

  mkdirSync(installed, { recursive: true });
  execFileSync("tar", [
    "-xzf",
    join(source, packed.filename),
    "--strip-components=1",
    "-C",
    installed,
  ]);
  for (const name of [...Object.keys(manifest.dependencies), "@types/node"]) {
    const link = join(consumer, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(REPOSITORY, "node_modules", name), link, "junction");
  }
  cpSync(new URL("consumer", import.meta.url), consumer, { recursive: true });
});
afterAll(() => rmSync(home, { recursive: true, force: true }));

function node(...args) {
  return start([process.execPath, ...args], { cwd: consumer, env }).done;
}

test("the command runs from the tarball", async () => {
  const p = project({ tasks: { unit: sh("true") }, files: { "a.txt": "" } });
  const bin = join(installed, manifest.bin.checkpoint);

  const version = await start([bin, "--version"], { env }).done;
  const run = await start([bin, "run"], { cwd: p.root, env }).done;

  expect(version.stdout).toBe(`${manifest.version}\n`);
  expect(run).toMatchObject({ code: 0, stderr: "", lastLine: expect.stringMatching(/^VERIFIED/) });
});

test("the library does what its manual says, and prints nothing", async () => {
  const p = project({
    tasks: {
      unit: { argv: sh("echo $GREETING; grep -q good a.txt"), files: ["a.txt"] },
      slow: { argv: sh("echo waiting; sleep 600"), files: ["a.txt"], required: false },
    },
    files: { "a.txt": "good\n", "src/b.txt": "" },
    git: true,
  });

  expect(await node("behaviour.mjs", p.root)).toMatchObject({ code: 0, stdout: "", stderr: "" });
  expect(await p.verdict("slow")).toBe("unverified interrupted");
});

test("its types compile under nodenext, and refuse what is not public", async () => {
  const tsc = join(REPOSITORY, "node_modules/typescript/bin/tsc");
  const flags = ["--noEmit", "--strict", "--module", "nodenext", "--types", "node"];

  expect(await node(tsc, ...flags, "types.mts")).toMatchObject({ code: 0, stdout: "" });
});
