import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { findExecutable } from "../../src/platform/index.ts";
import { temporaryFolder } from "../support/project.ts";

afterEach(() => vi.doUnmock("../../src/platform/system.ts"));

test("takes the first executable file on PATH, whose entries may be relative", () => {
  const root = temporaryFolder();
  for (const folder of ["a/tool", "b", "c", "d"])
    mkdirSync(join(root, folder), { recursive: true });
  writeFileSync(join(root, "b/tool"), "", { mode: 0o644 });
  writeFileSync(join(root, "c/tool"), "", { mode: 0o755 });
  writeFileSync(join(root, "d/tool"), "", { mode: 0o755 });

  expect(findExecutable("tool", root, { PATH: "a:b:c:d" })).toBe(join(root, "c/tool"));
  expect(findExecutable("d/tool", root, { PATH: "c" })).toBe(join(root, "d/tool"));
  expect(findExecutable("tool", join(root, "c"), { PATH: "/nowhere" })).toBeUndefined();
});

test("under Windows's rules, finds npm's .cmd shim and not the shell script beside it", async () => {
  vi.resetModules();
  vi.doMock("../../src/platform/system.ts", () => ({ isWindows: true }));
  const windows = await import("../../src/platform/executable.ts");
  const bin = temporaryFolder();
  for (const name of ["npm", "npm.cmd"]) writeFileSync(join(bin, name), "", { mode: 0o755 });

  const env = { Path: `/nowhere;"${bin}"`, PathExt: ".exe;.cmd" };
  expect(windows.findExecutable("npm", "/", env)).toBe(join(bin, "npm.cmd"));
  expect(windows.findExecutable("npm.cmd", "/", env)).toBe(join(bin, "npm.cmd"));
});
