// A task that holds may still have left outputs that nothing should use.
import { expect, test } from "vitest";
import { IGNORED, project } from "../environment/support.ts";
import { sh } from "../support/project.ts";

const build = {
  argv: sh('{ cat .env; echo "$FAULT"; } > dist; test -z "$FAULT"'),
  outputs: ["dist"],
};
const pack = { argv: sh("touch packed"), needs: ["build"], outputs: ["packed"], required: false };

function built(tasks) {
  return project({ tasks, files: { ".gitignore": `${IGNORED}packed\n`, ".env": "good" } });
}

test("what was built in another environment is not used, and is built again", async () => {
  const p = built({ build, pack });
  await p.ok("run", "build");
  p.write(".env", "other");
  await p.ok("run", "build");
  p.write(".env", "good");

  expect((await p.cli("run", "pack")).stdout).toContain("NOT_READY");
  await p.ok("run");
  expect(p.read("dist")).toBe("good\n");
});

test("what a failed run left is built again, though a clean run has passed since", async () => {
  const p = built({ build });
  await p.cli("run", { env: { FAULT: "bad" } });
  await p.ok("run", "--clean");
  await p.ok("run");
  expect(p.read("dist")).toBe("good\n");
});

test("other outputs end a pass across a task whose own stay the same", async () => {
  const p = built({
    build: { ...build, argv: sh("echo $$ > dist") },
    pack,
    test: { argv: ["true"], needs: ["pack"] },
  });
  await p.ok("run");
  await p.ok("run", "build", "pack");
  expect(await p.verdict("test")).toBe("pending environment-changed");
});
