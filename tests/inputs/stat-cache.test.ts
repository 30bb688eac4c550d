import { lstatSync } from "node:fs";
import { expect, test } from "vitest";
import { StatCache } from "../../src/inputs/stat-cache.ts";
import { sha256 } from "../../src/support/digest.ts";
import { project } from "../support/project.ts";

const HASH = "ab".repeat(32);
const STAMP = { size: 3, mtimeMs: 1000.5, ctimeMs: 2000.5, ino: 7 };

test("a hash is trusted only while size, mtime, ctime and inode all match", () => {
  const p = project();
  const written = new StatCache();
  written.remember("a", { ...STAMP, hash: HASH }, 9000);
  written.save(p.path("cache"), p.root);

  const loaded = new StatCache(p.path("cache"));

  for (const hashOf of [
    (stamp) => written.readByThisProcess("a", stamp)?.hash,
    (stamp) => loaded.savedHash("a", stamp),
  ]) {
    expect(hashOf(STAMP)).toBe(HASH);
    for (const field of Object.keys(STAMP))
      expect(hashOf({ ...STAMP, [field]: 1 })).toBeUndefined();
  }
});

test("a file that changed within a tick of its reading is not remembered", () => {
  const cache = new StatCache();
  const wholeSeconds = { ...STAMP, ctimeMs: 2000 };

  cache.remember("fine", { ...STAMP, hash: HASH }, 2010);
  cache.remember("coarse", { ...wholeSeconds, hash: HASH }, 3900);

  expect([
    cache.readByThisProcess("fine", STAMP),
    cache.readByThisProcess("coarse", wholeSeconds),
  ]).toEqual([undefined, undefined]);
});

test("status uses the cache; verify and run never do", async () => {
  const p = project({ tasks: { t: ["true"] }, files: { a: "one" } });
  await p.ok("run");
  const passedOn = p.read(`evidence/runs/t/${p.record("t").runId}.manifest`).slice(2, 66);
  p.write("a", "two");
  const lie = new StatCache();
  lie.remember("a", { ...lstatSync(p.path("a")), hash: passedOn }, Number.POSITIVE_INFINITY);
  lie.save(p.path("evidence/.local/stat-cache"), p.root);

  expect(await p.verdict("t")).toBe("passed");
  expect((await p.cli("verify")).code).toBe(1);
  expect((await p.cli("run", "--json")).json.tasks[0].executed).toBe(true);
  expect(p.read(`evidence/runs/t/${p.record("t").runId}.manifest`)).not.toContain(passedOn);
});

test("saving a few files keeps the others, and each is found in any order", () => {
  const p = project();
  const names = Array.from({ length: 100 }, (_, number) => `file-${number}`);
  const hashOf = (name, round) => sha256(`${name} ${round}`);
  const save = (some, round) => {
    const cache = new StatCache();
    for (const name of some) cache.remember(name, { ...STAMP, hash: hashOf(name, round) }, 9000);
    cache.save(p.path("cache"), p.root);
  };
  const second = ["file-50", "new", "file-3"];
  save(names, 1);
  save(second, 2);

  const loaded = new StatCache(p.path("cache"));

  for (const name of ["new", ...names.toReversed()]) {
    expect(loaded.savedHash(name, STAMP)).toBe(hashOf(name, second.includes(name) ? 2 : 1));
  }
  expect(loaded.size).toBe(101);
});
