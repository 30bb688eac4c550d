import { expect, test } from "vitest";
import { project, sh } from "../support/project.ts";

// Git's own switch for its tests, which spares these a second user.
const FOREIGN = { GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" };

async function withTrackedFileThatIsIgnored() {
  const p = project({
    git: true,
    files: { "a.gen": "good" },
    tasks: { t: ["grep", "good", "a.gen"] },
  });
  p.write(".gitignore", "/state.json*\n/evidence/\n*.gen\n");
  await p.ok("run");
  return p;
}

test("dubious ownership is an error with git's advice, and the advice works", async () => {
  const p = await withTrackedFileThatIsIgnored();
  let advice = "";
  for (const args of [["run"], ["status"], ["verify"], ["verify", "--rev", "HEAD"], ["report"]]) {
    const { code, stderr } = await p.cli(...args, { env: FOREIGN });
    expect([args, code, stderr]).toEqual([args, 2, expect.stringContaining("dubious ownership")]);
    expect(stderr).not.toMatch(/\\[nt]/);
    advice = /call: git (.*)/.exec(stderr)[1];
  }
  p.git(...advice.split(" "));
  await p.ok("verify", { env: FOREIGN });
});

test.each([
  [".git/index", "damaged", "index file"],
  [".git/config", "[broken", "bad config"],
])("so is a damaged %s", async (path, text, complaint) => {
  const p = await withTrackedFileThatIsIgnored();
  p.write(path, text);
  expect(await p.cli("verify")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(complaint),
  });
});

test("checks get the git settings that CI passes in variables, but not a hook's repository", async () => {
  const p = project({
    git: true,
    tasks: { t: sh('git config ci.one; git config ci.two; echo "[$GIT_INDEX_FILE]"') },
  });
  const env = {
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: "ci.one",
    GIT_CONFIG_VALUE_0: "a",
    GIT_CONFIG_PARAMETERS: "'ci.two=b'",
    GIT_INDEX_FILE: ".git/index",
  };
  await p.ok("run", { env });
  expect(p.read("evidence/t.log")).toBe("a\nb\n[]\n");
});
