import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { project, sh } from "../support/project.ts";

const guide = (fields, body = "Body\n") => `---\n${fields}\n---\n\n${body}`;

test("the two switches are separate, and a disabled required task shuts the gate", async () => {
  const text = guide("id: mine\nversion: 3\nargv: [false]\nenabled: true");
  const p = project({ tasks: { a: sh("true") }, files: { "a.txt": "", "checks/a.md": text } });
  await p.ok("run");

  expect((await p.ok("disable", "a", "--guide")).stdout).toBe(
    "The guide of a is now disabled (checks/a.md). Its execution is unchanged.\n",
  );
  expect(p.read("checks/a.md")).toBe(text.replace("true", "false"));
  expect((await p.cli("guide", "a")).stderr).toContain("run: checkpoint enable a --guide");
  await p.ok("verify");

  await p.ok("enable", "a", "--guide");
  expect((await p.ok("disable", "a")).stdout).toContain("Execution of a is now disabled");
  expect((await p.cli("verify")).code).toBe(1);
  expect((await p.ok("guide", "a", "--json")).json.guide).toMatchObject({
    id: "mine",
    version: 3,
    taskEnabled: false,
    body: "Body\n",
  });

  const { json } = await p.ok("enable", "a", "--json");
  expect(json).toMatchObject({ switch: "execution", changed: true, executed: false });
  await p.ok("verify");
});

test("invalid and stray guides are skipped with a warning, and listing shows no body", async () => {
  const files = {
    "checks/good.md": "Body without front matter\n",
    "checks/broken.md": guide("id: [unclosed"),
    "checks/open.md": "---\nid: x\n",
    "checks/other.md": guide("task: good"),
    "checks/vague.md": guide("enabled: maybe"),
    "checks/renamed.md": guide("task: renamed"),
    "checks/test:unit.md": "Body\n",
    "checks/README.md": "Not a guide\n",
    ".env": "TOKEN=made-up\n",
  };
  const names = ["good", "broken", "open", "other", "vague", "linked", "test:unit"];
  const p = project({ tasks: Object.fromEntries(names.map((name) => [name, ["true"]])), files });
  symlinkSync("../.env", p.path("checks/linked.md"));

  const { code, stdout, stderr } = await p.cli("guide");

  expect([code, stdout]).toEqual([
    0,
    "good  checks/good.md\n\nRead one with: checkpoint guide <task>\n",
  ]);
  expect(stderr.trimEnd().split("\n")).toEqual(
    [
      "broken.md was skipped: line 3 is not valid YAML",
      'open.md was skipped: its front matter has no closing "---" line',
      'other.md was skipped: its front matter names the task "good"',
      'vague.md was skipped: "enabled" in its front matter must be true or false',
      "linked.md was skipped: it links to something other than a Markdown file",
      'renamed.md was skipped: no task "renamed" is registered',
      "test:unit.md was skipped: the guide of test:unit must be named test%3Aunit.md",
    ].map((text) => expect.stringContaining(text)),
  );
  expect((await p.ok("guide", "good")).stdout).toBe("Body without front matter\n");
});

test("a profile chooses the tasks and the guides, and a failure points to its guide", async () => {
  const p = project({
    tasks: { a: sh("true"), b: sh("exit 3") },
    profiles: { quick: ["a"], "ci:full": ["a", "b"] },
    files: {
      "a.txt": "",
      "checks/a.md": "General \x1b[2J\n",
      "checks/b.md": "General\n",
      "checks/quick/a.md": "Quick\n",
      "checks/quick/b.md": "---\nbroken",
      "checks/ci%3Afull/b.md": "Full\n",
    },
  });
  const quick = { env: { CHECKPOINT_PROFILE: "quick" } };

  await p.ok("run", quick);
  await p.ok("verify", "--profile", "quick");
  expect(await p.verdict("b")).toBe("pending never-run");
  expect((await p.ok("guide", "a", quick)).stdout).toBe("Quick\n");
  expect((await p.ok("guide", "a", "--profile", "ci:full", quick)).stdout).toBe(
    "General \\x1b[2J\n",
  );

  const failure = await p.cli("run", "--profile", "ci:full");
  expect([failure.code, failure.stdout]).toEqual([
    3,
    expect.stringContaining("guide: checks/ci%3Afull/b.md"),
  ]);
  expect((await p.ok("status", "--json")).json.tasks.map((task) => task.guide)).toEqual([
    null,
    "checks/b.md",
  ]);
  expect((await p.cli("guide", "--profile", "quik")).stderr).toContain('Did you mean "quick"?');
});
