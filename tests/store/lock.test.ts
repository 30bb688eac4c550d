import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { processState } from "../../src/platform/index.ts";
import { clearLock, lockHolder, withLock } from "../../src/store/lock.ts";
import { liveness, newOwner } from "../../src/store/owner.ts";
import { buildScript, startScript } from "../platform/rig.ts";
import { temporaryFolder } from "../support/project.ts";

const DONE = { kind: "done", value: "worked" };
const lockPath = () => join(temporaryFolder(), "locks", "task");
const attempt = (path, options = { waitMs: 0 }) => withLock(path, options, async () => "worked");

function plantLock(text) {
  const path = lockPath();
  mkdirSync(path, { recursive: true });
  writeFileSync(join(path, "owner.json"), text);
  return path;
}

test("excludes this process too, and is released when the work throws", async () => {
  const path = lockPath();
  const work = async (holder) => {
    const held = { kind: "held", holder: expect.objectContaining(holder) };
    expect(await attempt(path)).toEqual(held);
    expect(await attempt(path, { waitMs: 20 })).toEqual(held);
    expect(await attempt(path, { waitMs: Infinity, signal: AbortSignal.timeout(20) })).toEqual(
      held,
    );
    throw new Error("on purpose");
  };
  await expect(withLock(path, { waitMs: 0 }, work)).rejects.toThrow("on purpose");
  expect(readdirSync(dirname(path))).toEqual([]);
});

test("loses no update among processes that die holding it", async () => {
  const [path, counter] = [lockPath(), join(temporaryFolder(), "counter")];
  writeFileSync(counter, "0");
  const script = buildScript(`
    import { readFile, writeFile } from "node:fs/promises";
    import { withLock } from "./store/lock.ts";
    const [path, counter] = process.argv.slice(2);
    let done = 0;
    for (let turn = 1; turn <= 20; turn++) {
      withLock(path, { waitMs: Infinity }, async () => {
        await writeFile(counter, String(Number(await readFile(counter, "utf8")) + 1));
        if (++done === 15) process.kill(process.pid, "SIGKILL");
      });
    }
  `);
  await Promise.all([1, 2, 3, 4].map(() => once(startScript(script, path, counter), "exit")));
  expect(readFileSync(counter, "utf8")).toBe("60");
});

test.each([
  ["from another host", JSON.stringify({ ...newOwner(), host: "elsewhere" }), "elsewhere"],
  ["that cannot be read", "{", undefined],
])("an owner %s stays until it is cleared", async (_, text, host) => {
  const path = plantLock(text);
  expect((await attempt(path)).kind).toBe("held");
  expect(lockHolder(path)?.host).toBe(host);
  expect([clearLock(path), clearLock(path)]).toEqual(["cleared", "free"]);
  expect(await attempt(path)).toEqual(DONE);
});

test("recovers from an owner file that a power cut left empty", async () => {
  expect(await attempt(plantLock(""))).toEqual(DONE);
});

test.runIf(process.platform === "linux").each([
  [{}, "alive"],
  [{ start: "1" }, "dead"],
  [{ boot: "an earlier one" }, "dead"],
  [{ pid: 2 ** 40 }, "dead"],
  [{ namespace: "pid:[1]" }, "unknown"],
  [{ host: "elsewhere", boot: "its own" }, "unknown"],
])("this process with %j is %s", (change, expected) => {
  expect(liveness({ ...newOwner(), ...change })).toBe(expected);
});

test("a zombie is dead", async () => {
  // The `sleep` that replaces the shell never collects the shell's child.
  const parent = spawn("sh", ["-c", "sleep 60 & echo $!; exec sleep 60 >&-"]);
  onTestFinished(() => void parent.kill("SIGKILL"));
  const pid = Number(String(await once(parent.stdout, "data")));
  expect(pid).toBeGreaterThan(1);
  const owner = { ...newOwner(), pid, start: processState(pid).start };
  expect(liveness(owner)).toBe("alive");

  process.kill(pid, "SIGKILL");
  await expect.poll(() => liveness(owner), { timeout: 5000 }).toBe("dead");
});
