// Each task here rests on one part of the environment alone, so that one run shows them all.
import { appendFileSync, cpSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { InstallCache } from "../../src/environment/installs.ts";
import { ensureKey, Machine } from "../../src/environment/machine.ts";
import { loadProject } from "../../src/project/project.ts";
import { prepareFolders } from "../../src/store/evidence-folder.ts";
import { orderOf, plantRun } from "../store/rig.ts";
import { sh, temporaryFolder } from "../support/project.ts";
import { IGNORED, install, program, project, withPath } from "./support.ts";

/** Each task runs in the folder of its name. */
function apart(tasks, files) {
  const placed = Object.entries(tasks).map(([cwd, task]) => [
    cwd,
    { cwd, files: ["source"], ...(Array.isArray(task) ? { argv: task } : task) },
  ]);
  const folders = Object.fromEntries(Object.keys(tasks).map((cwd) => [`${cwd}/keep`, ""]));
  return project({
    tasks: Object.fromEntries(placed),
    files: { ".gitignore": `${IGNORED}Cargo.lock\n`, ...folders, ...files },
  });
}

function npmPackage(folder, integrity) {
  const packages = { "node_modules/a": { version: "1.0.0", integrity } };
  return {
    [`${folder}/package.json`]: "{}",
    [`${folder}/node_modules/a/package.json`]: "{}",
    [`${folder}/node_modules/.package-lock.json`]: JSON.stringify({ packages }),
  };
}

test("a change that leaves every name and version as it was ends the pass too", async () => {
  const tasks = {
    script: ["npm", "test"],
    recipe: ["make"],
    lockfile: ["true"],
    large: ["large"],
    checksum: ["true"],
    alias: ["shimmed"],
    installed: { argv: ["tool"], outputs: ["installed/node_modules"] },
  };
  const p = apart(tasks, {
    "script/package.json": '{ "scripts": { "test": "go vet" } }',
    "recipe/Makefile": "all:\n\tjava -version\n",
    "lockfile/Cargo.toml": "",
  });
  const shims = install(p, ".rbenv/shims", { shimmed: program(1) });
  const options = withPath(p, install(p, "bin", { npm: program(1), make: program(1) }), shims);
  const setUp = (version) => {
    const large = program("#".repeat(300_000) + version);
    install(p, "bin", { go: program(version), java: program(version), large });
    p.writeAll({ "lockfile/Cargo.lock": version, ...npmPackage("checksum", version) });
    p.write("alias/.ruby-version", `alias-${version}`);
    p.write("installed/node_modules/.bin/tool", program(version), 0o755);
  };
  setUp("1");
  await p.ok("run", options);
  // A pulled run is not compared, which must not excuse the others.
  const pass = p.record("lockfile");
  plantRun(p, pass, { order: orderOf(pass) - 1, imported: true });

  setUp("2");

  expect(Object.entries(await p.verdicts(options))).toEqual(
    Object.keys(tasks).map((name) => [name, "pending environment-changed"]),
  );
});

test("an install excuses no other change during a run, nor does putting a file back", async () => {
  const tasks = {
    settings: sh(": npm ci; echo A=1 > .env"),
    program: sh(': npm ci; : go; echo "# 2" >> "$HOME/bin/go"'),
    packages: sh(": cargo; touch node_modules/.package-lock.json"),
    dated: sh('cp -p .env "$HOME/kept"; echo A=2 > .env; cp -p "$HOME/kept" .env'),
  };
  const p = apart(tasks, { ...npmPackage("packages", "1"), "dated/.env": "A=1" });

  await p.cli("run", withPath(p, install(p, "bin", { go: program(1) })));

  for (const name of Object.keys(tasks))
    expect(p.record(name).reasons, name).toMatchObject([{ code: "changed-during-run" }]);
});

test("a moved project knows its machine by the key, or else by the home folder", () => {
  const [home, renamed] = [temporaryFolder(), temporaryFolder()];
  const machine = (root, HOME) => new Machine({ root, local: root }, { HOME });
  const withoutKey = machine("/before", home);
  ensureKey({ local: home }, { HOME: home });
  cpSync(home, renamed, { recursive: true });
  const recorded = { machine: machine("/before", home).ids };

  expect(machine("/after", renamed).made(recorded)).toBe(true);
  expect(machine("/after", home).made({ machine: withoutKey.ids })).toBe(true);
  expect(machine("/after", temporaryFolder()).made(recorded)).toBe(false);
});

test("the digest of an install is kept only once its files have settled, and only for status", () => {
  const p = project({ tasks: {} });
  const { layout } = loadProject(p.root, p.env);
  prepareFolders(layout, layout.taskLocks);
  const file = join(p.home, "list");
  appendFileSync(file, "");
  const readInstall = vi.fn(() => ({ packages: [], written: [], watched: [file] }));
  const clock = vi.spyOn(Date, "now");
  onTestFinished(() => clock.mockRestore());
  const readsAt = (now, trustsSaved) => {
    clock.mockReturnValue(now);
    readInstall.mockClear();
    new InstallCache(layout, trustsSaved).summaryOf({ readInstall }, p.home);
    return readInstall.mock.calls.length > 0;
  };
  const later = Date.now() + 60_000;

  expect([readsAt(0, true), readsAt(later, true)]).toEqual([true, true]);
  expect([readsAt(later, true), readsAt(later, false)]).toEqual([false, true]);
});
