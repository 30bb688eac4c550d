import { lstatSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeDurably } from "../../src/store/durable.ts";
import { buildScript, canMountDisk, onTinyDisk } from "../platform/rig.ts";
import { temporaryFolder } from "../support/project.ts";

test("replaces a file, keeping its mode and leaving nothing behind", async () => {
  const folder = temporaryFolder();
  const path = join(folder, "state.json");
  writeFileSync(path, "the old text", { mode: 0o400 });
  const handlers = process.listenerCount("SIGINT");

  await writeDurably(path, "new");
  expect([readFileSync(path, "utf8"), lstatSync(path).mode & 0o777]).toEqual(["new", 0o400]);
  expect(readdirSync(folder)).toEqual(["state.json"]);
  expect(process.listenerCount("SIGINT")).toBe(handlers);
});

test("replaces a link, not the file that it leads to", async () => {
  const folder = temporaryFolder();
  const [path, precious] = [join(folder, "state.json"), join(folder, "precious")];
  writeFileSync(precious, "mine");
  symlinkSync(precious, path);

  await writeDurably(path, Buffer.from("new"));
  expect([readFileSync(path, "utf8"), readFileSync(precious, "utf8")]).toEqual(["new", "mine"]);
});

test.runIf(canMountDisk)("on a full disk the old file stands, and the message says so", () => {
  const script = buildScript(`
    import { writeDurably } from "./store/durable.ts";
    writeDurably("state.json", "x".repeat(100_000)).catch((e) => console.log(e.code, e.message));
  `);
  const command = `echo old >state.json; "${process.execPath}" "${script}"; ls; cat state.json`;
  expect(onTinyDisk(temporaryFolder(), command).stdout.split("\n")).toEqual([
    "write-failed Cannot write state.json: the disk is full. What was there before still stands. Free some space, then try again.",
    "state.json",
    "old",
    "",
  ]);
});
