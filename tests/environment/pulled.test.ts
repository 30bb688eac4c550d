import { expect, test } from "vitest";
import { sh } from "../support/project.ts";
import { IGNORED, project } from "./support.ts";

test("pulled runs from two environments of one machine are not flaky, and are shown as imported", async () => {
  const files = { ".gitignore": IGNORED };
  const p = project({ git: true, files, tasks: { t: sh("test -e .env") } });
  await p.cli("run");
  p.write(".env", "A=1");
  await p.ok("run");
  p.git("clone", "-q", ".", "../other");
  const other = p.at(p.path("../other"));
  await other.ok("pull", "--from", p.root);
  expect((await other.cli("verify", "--strict", "--json")).json.findings).toEqual([]);

  // The clone has no .env, so its pass must not read as if it had been made here.
  expect((await other.ok("status")).stdout).toMatch(/imported from \S+, so its environment is not/);
  expect([(await other.status("t")).imported, (await p.status("t")).imported]).toEqual([
    true,
    false,
  ]);
});
