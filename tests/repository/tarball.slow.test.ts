import { execFileSync } from "node:child_process";
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY } from "../support/cli.ts";
import { project } from "../support/project.ts";

test("the tarball has no script that npm warns about, and the clone keeps its own", () => {
  const p = project();
  for (const name of ["package.json", "package-lock.json", "tsconfig.json", "scripts", "src"]) {
    cpSync(join(REPOSITORY, name), p.path(name), { recursive: true });
  }
  symlinkSync(join(REPOSITORY, "node_modules"), p.path("node_modules"));
  const before = JSON.parse(p.read("package.json"));
  const run = (...argv) =>
    execFileSync(argv[0], argv.slice(1), { cwd: p.root, env: p.env, encoding: "utf8" });

  run("npm", "pack", "--offline", "--silent", "--no-update-notifier");

  const tarball = `${before.name}-${before.version}.tgz`;
  const { scripts } = JSON.parse(run("tar", "-xzOf", tarball, "package/package.json"));
  expect(
    Object.keys(scripts).filter((name) => /^(prepare|(pre|post)?install)$/.test(name)),
  ).toEqual([]);
  expect(run("tar", "-tzf", tarball)).toContain("package/dist/checkpoint.cjs\n");
  expect(before.scripts.prepare).toBe("node scripts/build.js");
  expect(JSON.parse(p.read("package.json"))).toEqual(before);
});
