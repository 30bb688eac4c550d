import { createHash } from "node:crypto";
import { cpSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sh, temporaryFolder } from "../support/project.ts";
import { IGNORED, project, why } from "./support.ts";

const SETTINGS = "PIN=4711\n";

function withSettings(tasks = { test: ["true"] }) {
  const files = { ".gitignore": IGNORED, ".env": SETTINGS, "app/a": "", "lib/a": "" };
  return project({ git: true, tasks, files });
}

test("ignored settings files count from cwd up to the root", async () => {
  const p = withSettings({ test: { argv: ["true"], cwd: "app" } });
  await p.ok("run");
  p.writeAll({ "lib/.env": "", ".env.swp": "", ".env.example": "", ".env": SETTINGS });
  expect(await p.verdict("test")).toBe("passed");

  p.writeAll({ ".env": "PIN=1\n", "app/.env.local": "" });
  expect(await why(p, "test")).toBe(".env changed; app/.env.local was added");
  p.remove("app/.env.local");
  p.write(".env", SETTINGS);
  expect(await p.verdict("test")).toBe("passed");
});

test("a record gives away neither a value nor a digest that could be guessed", async () => {
  const projects = [withSettings(), withSettings()];
  await Promise.all(projects.map((p) => p.ok("run")));
  const [one, other] = projects.map((p) => p.record("test").environment.parts.at(-1));
  expect([one.name, other.name]).toEqual([".env", ".env"]);
  expect(one.digest).not.toBe(other.digest);
  const state = projects[0].read("state.json");
  expect(state).not.toContain("PIN=");
  expect(state).not.toContain(createHash("sha256").update(SETTINGS).digest("hex"));
});

test("deleting .local and moving the project keep both the pass and the comparison", async () => {
  const p = withSettings();
  await p.ok("run");
  p.remove("evidence/.local");
  const moved = p.at(join(p.home, "moved"));
  renameSync(p.root, moved.root);
  expect(await moved.verdict("test")).toBe("passed");
  moved.write(".env", "PIN=1\n");
  expect(await why(moved, "test")).toBe(".env changed");
});

test("a lost key is a doubt, which a run mends", async () => {
  const p = withSettings();
  await p.ok("run");
  const sandboxed = { env: { HOME: temporaryFolder() } };
  expect(await p.verdict("test", sandboxed)).toBe("pending environment-changed");
  rmSync(join(p.home, ".local"), { recursive: true });
  expect(await why(p, "test")).toBe(".env cannot be compared, since the key of its digest is gone");
  await p.ok("run");
  await p.ok("verify");
});

test("where nothing can be written in HOME, the key is kept in the checkout", async () => {
  const p = withSettings();
  writeFileSync(join(p.home, ".local"), "");
  await p.ok("run");
  expect(await p.verdict("test")).toBe("passed");
  p.write(".env", "PIN=1\n");
  expect(await why(p, "test")).toBe(".env changed");
});

test("records that are copied to another machine, or pulled, are not compared", async () => {
  const p = withSettings();
  await p.ok("run");
  const home = temporaryFolder();
  const copy = p.at(join(home, "copy"));
  copy.env.HOME = home;
  cpSync(p.root, copy.root, { recursive: true });
  copy.remove(".env");
  expect(await copy.verdict("test")).toBe("passed");
  expect((await copy.ok("status", "-v")).stdout).toMatch(/ran on .*\.env/);

  const clone = p.at(join(p.home, "clone"));
  p.git("clone", "-q", p.root, clone.root);
  await clone.ok("pull", "--from", p.path("evidence"));
  expect(await clone.verdict("test")).toBe("passed");
});

test("a run that writes a settings file does not count, and its hints mend that", async () => {
  const p = withSettings({ test: { argv: sh("echo PIN=2 > .env") } });
  const reasonOfRun = async () => (await p.cli("run", "--json")).json.tasks[0].reasons[0];
  const edited = await reasonOfRun();
  expect(edited).toMatchObject({
    code: "changed-during-run",
    message: ".env changed while it ran",
  });
  // As an output, the file would no longer be watched.
  expect(edited.hint).not.toContain("outputs");
  expect(edited.hint).toContain("run it again");

  const rewritten = await reasonOfRun();
  const message = ".env changed and changed back while it ran";
  expect(rewritten).toMatchObject({ code: "changed-during-run", message });
  const keys = JSON.parse(`{${/add (.*) to the task/.exec(rewritten.hint)[1]}}`);
  p.editRegistry(({ tasks }) => Object.assign(tasks.test, keys));
  await p.ok("run");
  p.write(".env", "PIN=3\n");
  expect(await p.verdict("test")).toBe("pending environment-changed");
});

test("an entry of env with a star counts every variable that it matches", async () => {
  const p = project({ tasks: { test: { argv: ["true"], env: ["SHOP_*"] } } });
  await p.ok("run", { env: { SHOP_API: "a" } });
  expect(await p.verdict("test", { env: { SHOP_API: "a", SHOPPING: "b" } })).toBe("passed");
  const env = { SHOP_API: "b", SHOP_NEW: "c" };
  expect(await why(p, "test", { env })).toBe("$SHOP_API and $SHOP_NEW changed since it passed");
  expect(await why(p, "test")).toBe("$SHOP_API changed since it passed");
});
