import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sh } from "../support/project.ts";
import { IGNORED, project, why } from "./support.ts";

/** `build` copies `src` and a file that lies outside the project. */
function built() {
  const p = project({
    tasks: {
      build: {
        argv: sh('mkdir -p dist; cp src dist/app; cp "$HOME/upstream" dist'),
        outputs: ["dist"],
      },
      between: { argv: ["true"], needs: ["build"] },
      test: { argv: ["true"], needs: ["between"] },
    },
    files: { ".gitignore": IGNORED, src: "good" },
  });
  const upstream = (text) => writeFileSync(join(p.home, "upstream"), text);
  upstream("one");
  return { p, upstream };
}

async function executed(p) {
  const { ok, tasks } = (await p.cli("run", "--json")).json;
  expect(ok).toBe(true);
  return tasks.filter((task) => task.executed).map(({ name }) => name);
}

test("a prerequisite that writes other bytes ends its dependents' passes", async () => {
  const { p, upstream } = built();
  await p.ok("run");
  upstream("two");
  await p.ok("run", "build");
  p.remove("evidence/.local");
  expect(await why(p, "between")).toBe("the outputs of build changed");
  expect(await p.verdict("test")).toBe("pending environment-changed prerequisite-not-passed");

  upstream("one");
  await p.ok("run", "build");
  await p.ok("verify");
});

test("deleted outputs end no pass, and run builds them again", async () => {
  const { p, upstream } = built();
  await p.ok("run");
  p.write("dist/cache", "");
  expect(await executed(p)).toEqual([]);

  p.remove("dist");
  await p.ok("verify");
  expect(await executed(p)).toEqual(["build"]);

  p.remove("dist/app");
  upstream("two");
  expect(await executed(p)).toEqual(["build", "between", "test"]);
});

test("outputs that hold a reverted bug are built again", async () => {
  const { p } = built();
  await p.ok("run");
  p.write("src", "bug");
  await p.ok("run", "build");
  p.write("src", "good");
  const { stdout } = await p.ok("run");
  expect(stdout).toContain("build  holds, but runs again: its outputs here are gone or outdated");
  expect(stdout.match(/^▸ \w+/gm)).toEqual(["▸ build"]);
  expect(p.read("dist/app")).toBe("good");
});

test("a run says that it ended leftover processes, and that an output was never written", async () => {
  const p = project({ tasks: { build: { argv: sh("sleep 60 &"), outputs: ["dist"] } } });
  const { stdout } = await p.ok("run");
  expect(stdout).toContain("! build: it left processes running, and they were ended");
  expect(stdout).toContain('! build: its declared output "dist" was never written');
  expect(await executed(p)).toEqual([]);
});
