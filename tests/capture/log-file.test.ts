import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { expect, test } from "vitest";
import { openLog } from "../../src/capture/log-file.ts";
import { buildScript, canMountDisk, onTinyDisk } from "../platform/rig.ts";
import { temporaryFolder } from "../support/project.ts";

function logPaths() {
  const folder = temporaryFolder();
  return { path: join(folder, "task.log"), copyPath: join(folder, "runs", "1.log") };
}

const marker = (bytes) =>
  `\n[checkpoint: ${bytes} bytes omitted here; raise maxLogBytes to keep them]\n`;

test.each([
  [[], "", 0],
  [["012", "3456"], "0123456", 0],
  [["0123", "456", "789"], "0123456789", 0],
  [["0123456789a"], `01234${marker(1)}6789a`, 1],
  [["012", "3456", "789a", "bcd", "ef"], `01234${marker(6)}bcdef`, 6],
])("with a limit of ten bytes, logs %j", async (chunks, text, omittedBytes) => {
  const { path, copyPath } = logPaths();
  const log = openLog({ path, copyPath, maxBytes: 10 });
  for (const chunk of chunks) log.write(Buffer.from(chunk));

  const hash = createHash("sha256").update(text).digest("hex");
  expect(await log.close()).toEqual({
    kind: "written",
    hash,
    bytes: text.length,
    checksum: crc32(text),
    omittedBytes,
  });
  expect([readFileSync(path, "utf8"), readFileSync(copyPath, "utf8")]).toEqual([text, text]);
  expect(statSync(copyPath).nlink).toBe(1);
});

test("a large log is stored once, and the next run's log leaves it as it is", async () => {
  const { path, copyPath } = logPaths();
  const log = openLog({ path, copyPath, maxBytes: 2 ** 24 });
  for (let chunk = 0; chunk < 18; chunk++) log.write(Buffer.alloc(2 ** 20, chunk));
  const { hash } = await log.close();
  expect(statSync(copyPath).ino).toBe(statSync(path).ino);

  await openLog({ path, copyPath: `${copyPath}.next`, maxBytes: 10 }).close();
  expect(createHash("sha256").update(readFileSync(copyPath)).digest("hex")).toBe(hash);
});

test("a file that was put in a large log's place does not get into history", async () => {
  const { path, copyPath } = logPaths();
  const log = openLog({ path, copyPath, maxBytes: 2 ** 24 });
  rmSync(path);
  writeFileSync(path, "planted");
  for (let chunk = 0; chunk < 10; chunk++) log.write(Buffer.alloc(2 ** 20, chunk));
  const { hash } = await log.close();
  expect(createHash("sha256").update(readFileSync(copyPath)).digest("hex")).toBe(hash);
});

test("is readable as it grows, and replaces a link instead of following it", async () => {
  const { path, copyPath } = logPaths();
  writeFileSync(`${path}.precious`, "mine");
  symlinkSync(`${path}.precious`, path);

  const log = openLog({ path, copyPath, maxBytes: 100 });
  log.write(Buffer.from("so far"));
  expect(readFileSync(path, "utf8")).toBe("so far");
  await log.close();
  expect(readFileSync(`${path}.precious`, "utf8")).toBe("mine");
});

test("reports a folder in the log's place", async () => {
  const { path, copyPath } = logPaths();
  mkdirSync(path);
  const log = openLog({ path, copyPath, maxBytes: 100 });
  log.write(Buffer.from("text"));
  expect((await log.close()).cause).toBe(`cannot write ${path}: a folder has that name`);
});

test.runIf(canMountDisk)("reports a full disk, and leaves room to record that", () => {
  const script = buildScript(`
    import { openLog } from "./capture/log-file.ts";
    const log = openLog({ path: "a.log", copyPath: "b.log", maxBytes: 1e6 });
    log.write(Buffer.alloc(40_000));
    log.close().then(({ cause }) => console.log(cause));
  `);
  const command = `"${process.execPath}" "${script}"; echo saved >state; cat state`;
  const { stdout } = onTinyDisk(temporaryFolder(), command);
  expect(stdout).toBe("cannot write b.log: the disk is full\nsaved\n");
});
