import { execSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { PROGRAM_FILE } from "../support/cli.ts";
import { project } from "../support/project.ts";
import { findings, verdicts } from "./outcome.ts";

const follow = (shop, advice) => shop.cli(...advice.split(" ").slice(1));

/** Every file below a folder, with its bytes. */
function contentsOf(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  return paths.map((path) => [path, statSync(path).isFile() && readFileSync(path, "hex")]);
}

function withOwnTemporaryFolder(shop) {
  shop.env.TMPDIR = join(shop.home, "tmp");
  mkdirSync(shop.env.TMPDIR);
  return shop.env.TMPDIR;
}

test("a broken staged file fails although the one on disk passed, and nothing is touched", async () => {
  const shop = project({
    tasks: { test: ["grep", "-q", "good", "a.txt"] },
    files: { "a.txt": "old" },
    git: true,
  });
  shop.git("config", "core.splitIndex", "true");
  shop.write("a.txt", "broken");
  shop.git("add", "a.txt");
  shop.write("a.txt", "good");
  await shop.ok("run");
  const temporary = withOwnTemporaryFolder(shop);
  const before = contentsOf(shop.path(".git"));

  const { code, stdout, lastLine } = await shop.cli("verify", "--staged", "--base", "HEAD");
  expect(code).toBe(1);
  expect(stdout).toMatch(/^checkpoint .* staged files\n/);
  expect(stdout).toContain("a.txt in the index differs from what was checked");
  await shop.ok("verify", "--base", "HEAD");
  expect(contentsOf(shop.path(".git"))).toEqual(before);
  expect(readdirSync(temporary)).toEqual([]);

  expect(lastLine).toMatch(/Next: checkpoint run --staged$/);
  expect((await follow(shop, lastLine.split("Next: ")[1])).stdout).toContain("failed");
  await shop.ok("verify");
  shop.git("add", "a.txt");
  await shop.ok("verify", "--staged");
});

test("a file that was never added is named, with a command that mends it", async () => {
  const shop = project({ tasks: { test: ["true"] }, files: { "src/a.js": "" }, git: true });
  shop.write("src/new file.js", "");
  shop.git("add", "--intent-to-add", ".");
  await shop.ok("run");
  expect((await shop.cli("verify", "--staged")).code).toBe(1);

  const { json } = await shop.cli("verify", "--rev", "HEAD", "--json");
  expect(json.branch).toBe(null);
  expect(json.judged).toEqual({
    kind: "commit",
    rev: "HEAD",
    commit: shop.git("rev-parse", "HEAD"),
  });
  expect(json.tasks[0].reasons).toMatchObject([
    { code: "inputs-changed", removed: ["src/new file.js"] },
  ]);
  expect(json.tasks[0].reasons[0].hint).toContain("git add");
  expect(json.next).toBe(`checkpoint run --rev ${json.judged.commit.slice(0, 12)}`);
  await follow(shop, json.next);
  await shop.ok("verify", "--rev", "HEAD");
});

test("the registry comes from what is judged, whatever is on disk", async () => {
  const registry = (argv) => JSON.stringify({ tasks: { test: argv } });
  const repository = project({
    files: {
      "app/checks/registry.json": registry(["true"]),
      "app/a": "",
      ".gitignore": "evidence\nstate.json\n",
    },
    git: true,
  });
  const app = repository.at(repository.path("app"));
  await app.ok("run");
  app.write("checks/registry.json", registry(["echo"]));
  repository.commit();
  await app.ok("run");

  app.write("checks/registry.json", "{ broken");
  await app.ok("verify", "--rev", "HEAD~");
  app.remove("checks");
  await app.ok("verify", "--staged");
  const compared = await app.cli("verify", "--rev", "HEAD", "--base", "HEAD~", "--json");
  expect([compared.code, ...findings(compared)]).toEqual([1, "blocks weakened:test"]);

  app.write("inner/checks/registry.json", registry(["true"]));
  const { json } = await app.cli("-C", "inner", "verify", "--staged", "--json");
  expect(json.error.message).toContain("No app/inner/checks/registry.json in the index");
});

test("a commit hashes as its checkout does", async () => {
  const shop = project({
    tasks: {
      all: ["true"],
      ignored: { argv: ["true"], files: ["config/.env", "dist/**"] },
      linked: { argv: ["true"], files: ["link/a.txt"] },
    },
    files: {
      ".gitignore": "evidence\nstate.json\n.env\ndist\n",
      ".gitattributes": "*.bat text eol=crlf\n*.big filter=upper\n",
      "run.bat": "one\r\ntwo\r\n",
      "real/a.txt": "a",
      "real.txt": "",
      "cafe\u0301/[id] \t.js": "",
    },
    git: true,
  });
  shop.git("config", "filter.upper.clean", "tr A-Z a-z");
  shop.git("config", "filter.upper.smudge", "tr a-z A-Z");
  shop.writeAll({ "data.big": "FULL", "config/.env": "A=1", "dist/app.js": "" });
  shop.write("run.sh", "", 0o755);
  symlinkSync("real", shop.path("link"));
  symlinkSync("nowhere", shop.path("dangling"));
  shop.commit();
  await shop.ok("run");

  shop.writeAll({ ".gitattributes": "", "real/a.txt": "edited", "config/untracked": "" });
  await shop.ok("verify", "--rev", "HEAD");
  shop.write("config/.env", "A=2");
  shop.git("update-index", "--chmod=-x", "run.sh");
  expect(verdicts(await shop.cli("verify", "--staged", "--json"))).toEqual({
    all: "pending inputs-changed",
    ignored: "pending inputs-changed",
    linked: "passed",
  });
});

test("a submodule counts only when it is clean at its recorded commit", async () => {
  const library = project({ files: { "lib.js": "one" }, git: true });
  const shop = project({ tasks: { test: ["true"] }, git: true });
  shop.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "vendor");
  shop.commit();
  const ofHead = async () => verdicts(await shop.cli("verify", "--rev", "HEAD", "--json")).test;
  await shop.ok("run");
  expect(await ofHead()).toBe("passed");

  shop.write("vendor/lib.js", "two");
  await shop.ok("run");
  expect(await ofHead()).toMatch(/^unverified input-unreadable/);
  const compared = await shop.ok("verify", "--base", "HEAD", "--json");
  expect(compared.json.base.changedFiles).toMatchObject([{ path: "vendor", coveredBy: ["test"] }]);
  shop.at(shop.path("vendor")).commit();
  expect(await ofHead()).toMatch(/^unverified input-unreadable/);
  shop.commit();
  expect(await ofHead()).toBe("passed");

  shop.git("submodule", "deinit", "--force", "vendor");
  const { json } = await shop.cli("verify", "--staged", "--json");
  expect([json.ok, json.next]).toEqual([false, "git submodule update --init --recursive"]);
});

test("in a pre-commit hook, --staged judges what that commit will hold", async () => {
  const main = project({ tasks: { test: ["true"] }, files: { a: "old", b: "old" }, git: true });
  main.write(".git/hooks/pre-commit", `#!/bin/sh\nexec "${PROGRAM_FILE}" verify --staged\n`, 0o755);
  main.git("worktree", "add", "-q", "../linked");
  const shop = main.at(join(main.home, "linked"));
  shop.writeAll({ a: "new", b: "new" });
  await shop.ok("run");
  shop.git("add", "b");
  expect(() => shop.git("commit", "-m", "Half", "a")).toThrow("b in the index differs");
  shop.git("commit", "-am", "Whole");
});

test.skipIf(process.platform === "win32")("a signal leaves no temporary files", async () => {
  const shop = project({
    tasks: { test: ["true"] },
    files: { ".gitattributes": "a filter=held\n", a: "" },
    git: true,
  });
  const [reached, release] = [join(shop.home, "reached"), join(shop.home, "release")];
  execSync(`mkfifo "${release}"`);
  shop.git("config", "filter.held.smudge", `touch "${reached}"; cat "${release}"`);
  const temporary = withOwnTemporaryFolder(shop);

  const verifying = shop.start("verify", "--rev", "HEAD");
  await vi.waitUntil(() => existsSync(reached), { timeout: 20_000 });
  verifying.kill("SIGTERM");
  expect((await verifying.done).code).toBe(143);
  expect(readdirSync(temporary)).toEqual([]);
});
