import { mkdirSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { CLI, start } from "../support/cli.ts";
import { project, sh } from "../support/project.ts";

const tasks = { unit: { argv: sh("grep -q good a.txt"), files: ["a.txt"] } };
const files = { "a.txt": "good\n", "src/deep/b.txt": "" };
const containing = (text) => expect.stringContaining(text);

/** As a package manager would install it. */
function linkInto(folder) {
  mkdirSync(folder, { recursive: true });
  symlinkSync(CLI, join(folder, "checkpoint"));
}

/** A folder to use as PATH. */
function withOnlyTheShell({ home }) {
  mkdirSync(join(home, "bin"));
  symlinkSync("/bin/sh", join(home, "bin", "sh"));
  return join(home, "bin");
}

/** Runs an installed command as a host does. */
function invoke(p, command, cwd, env = {}) {
  const input = JSON.stringify({ session_id: "s", cwd, stop_hook_active: false });
  return start(["/bin/sh", "-c", command], { cwd, env: { ...p.env, ...env }, input }).done;
}

const command = expect.any(String);
const nested = (timeout) => [{ hooks: [{ type: "command", command, timeout }] }];

test.each([
  ["claude", ".claude/settings.json", { hooks: { SessionStart: nested(120), Stop: nested(120) } }],
  ["codex", ".codex/hooks.json", { hooks: { SessionStart: nested(120), Stop: nested(120) } }],
  [
    "gemini",
    ".gemini/settings.json",
    { hooks: { SessionStart: nested(120_000), AfterAgent: nested(120_000) } },
  ],
  [
    "cursor",
    ".cursor/hooks.json",
    {
      version: 1,
      hooks: { sessionStart: [{ command, timeout: 120 }], stop: [{ command, timeout: 120 }] },
    },
  ],
])(
  "the hooks for %s work from a subfolder, and say so where checkpoint is missing",
  async (host, path, settings) => {
    const p = project({ tasks, files });
    const { json } = await p.ok("hook", "install", host, "--json", { cwd: p.path("src") });
    expect(JSON.parse(p.read(path))).toEqual(settings);
    expect(p.read(path)).not.toMatch(new RegExp(`npx|${p.home}|${dirname(CLI)}`));
    const [, stop] = json.commands;

    const missing = await invoke(p, stop, p.root, { PATH: withOnlyTheShell(p) });
    expect(missing.code).toBe(0);
    expect(Object.keys(missing.json)).toEqual(host === "cursor" ? [] : ["systemMessage"]);
    expect(missing.stdout + missing.stderr).toMatch(/NOT verified.*checkpoint-runner/);

    linkInto(p.path("node_modules/.bin"));
    const found = await invoke(p, stop, p.path("src/deep"));
    expect(found).toMatchObject({
      code: 0,
      stdout: containing("the required check does not hold"),
    });

    await p.ok("hook", "uninstall", host);
    expect(p.has(dirname(path))).toBe(false);
  },
);

test("the command falls back on PATH, and its flags reach the hook as they were typed", async () => {
  const p = project({ tasks, files });
  const scope = "it's $(touch injected) *";
  const { json } = await p.ok("hook", "install", "codex", "--scope", scope, "--json");
  linkInto(join(p.home, "bin"));

  const PATH = `${join(p.home, "bin")}:${p.env.PATH}`;
  const { stdout } = await invoke(p, json.commands[0], p.root, { PATH });

  expect(stdout).toContain(`Changes must stay within: ${scope}`);
  expect(stdout).not.toContain("not on PATH");
  expect(p.has("injected")).toBe(false);
  expect((await p.ok("hook", "uninstall", "codex", "--json")).json.text).toBe(null);
});

test("installing keeps all else in the settings, changes nothing twice, and can be undone", async () => {
  const path = ".gemini/settings.json";
  const original = [
    "\uFEFF{",
    "\t// Ours.",
    '\t"theme": "dark",',
    '\t"hooks": {',
    '\t\t"AfterAgent": [',
    '\t\t\t{ "hooks": [{ "type": "command", "command": "./notify" }] }',
    "\t\t]",
    "\t}",
    "}\r\n",
  ].join("\r\n");
  const p = project({ tasks, files: { ...files, [path]: original }, profiles: { quick: [] } });
  const hook = async (...args) => (await p.ok("hook", ...args, "gemini", "--json")).json;

  const planned = await hook("install", "--dry-run");
  expect(p.read(path)).toBe(original);
  await hook("install");
  expect(p.read(path)).toBe(`\uFEFF${planned.text}`);
  expect(p.read(path)).toContain('\t// Ours.\r\n\t"theme": "dark",');
  expect(p.read(path)).not.toMatch(/[^\r]\n/);
  expect((await hook("install")).action).toBe("unchanged");

  p.write(path, p.read(path).replaceAll("120000", "5000"));
  await hook("install", "--profile=quick");
  expect(
    p
      .read(path)
      .match(/checkpoint hook gemini \w+[^"]*|5000/g)
      .sort(),
  ).toEqual([
    "5000",
    "5000",
    "checkpoint hook gemini start --profile=quick",
    "checkpoint hook gemini stop --profile=quick",
  ]);

  await hook("uninstall");
  expect(p.read(path)).toBe(original);
  expect((await hook("uninstall")).action).toBe("unchanged");
});

test.each([
  ['{ "hooks": { "Stop": [', /settings\.json:1:\d+: invalid JSON/],
  ['{ "hooks": { "Stop": {} } }', /settings\.json:1:22: .*Stop.* must be a list/],
  ["[]", /settings\.json:1:1: .* must be an object/],
])("the settings %s are refused and left alone", async (text, message) => {
  const p = project({ tasks, files: { ".claude/settings.json": text } });

  const { code, json } = await p.cli("hook", "install", "claude", "--json");

  expect([code, json.error.code]).toEqual([2, "invalid-settings"]);
  expect(json.error.message).toMatch(message);
  expect(p.read(".claude/settings.json")).toBe(text);
});

/** A repository with a bare remote, and `push(...)`, which resolves to how git ended. */
function withRemote(p) {
  p.git("init", "-q", "--bare", join(p.home, "remote.git"));
  p.git("remote", "add", "origin", join(p.home, "remote.git"));
  return (...refs) => start(["git", "push", "origin", ...refs], { cwd: p.root, env: p.env }).done;
}

test("the pre-push hook judges each pushed tip of the chosen branches, not the working tree", async () => {
  const p = project({ tasks, files, git: true });
  const push = withRemote(p);
  p.git("config", "core.hooksPath", join(p.home, "my hooks"));
  await p.ok("hook", "install", "git", "--branch", "!wip/**");
  expect(statSync(join(p.home, "my hooks/pre-push")).mode & 0o111).toBe(0o111);
  linkInto(join(p.home, "node_modules/.bin"));

  await p.ok("run");
  p.git("branch", "good");
  p.write("a.txt", "bad\n");
  p.commit();
  expect((await push("good")).code).toBe(0);

  p.write("a.txt", "good\n");
  const refused = await push("good:also-good", "main");
  expect(refused).toMatchObject({ code: 1, stderr: containing("NOT VERIFIED: main.") });
  expect(refused.stdout + refused.stderr).toContain("a.txt");

  const others = ["main:wip/half", "main:refs/checkpoint/evidence", "main:refs/tags/v0", ":good"];
  expect((await push(...others)).code).toBe(0);

  // Deleting the registry is no way past, but a branch that never had one is not ours to judge.
  p.remove("checks");
  p.commit();
  // As under an editor that starts git with --literal-pathspecs.
  p.env.GIT_LITERAL_PATHSPECS = "1";
  expect(await push("main")).toMatchObject({ code: 1, stderr: containing("NOT VERIFIED: main.") });
  const pages = `${p.git("commit-tree", "-m", "Pages", "HEAD^{tree}")}:refs/heads/pages`;
  expect(await push(pages)).toMatchObject({ code: 0, stderr: containing("never had a registry") });

  await p.ok("hook", "uninstall", "git");
  expect((await push("main")).code).toBe(0);
});

test("where checkpoint is missing, the pre-push hook stops a project's push and no other", async () => {
  const p = project({ tasks, files, git: true });
  const { json } = await p.ok("hook", "install", "git", "--json");
  const env = { PATH: withOnlyTheShell(p) };

  const inProject = await invoke(p, json.commands[0], p.root, env);
  expect(inProject).toMatchObject({ code: 1, stderr: containing("checkpoint is not installed") });
  expect((await invoke(p, json.commands[0], p.home, env)).code).toBe(0);
});

test("somebody else's pre-push hook is left alone, and the line that is printed works in it", async () => {
  const repository = project({ git: true, files: { "web app/a.txt": "good\n" } });
  const p = repository.at(repository.path("web app"));
  p.register({ tasks });
  repository.commit();
  const push = withRemote(repository);
  const theirs = "#!/bin/sh\necho theirs\n";
  repository.write(".git/hooks/pre-push", theirs, 0o755);

  const { code, lastLine } = await p.cli("hook", "install", "git");
  expect([code, repository.read(".git/hooks/pre-push")]).toEqual([1, theirs]);

  repository.write(".git/hooks/pre-push", `${theirs}${lastLine}\n`);
  linkInto(p.path("node_modules/.bin"));
  expect(await push("main")).toMatchObject({ code: 1, stderr: containing("NOT VERIFIED: main.") });
  await p.ok("hook", "install", "git");
  expect((await p.cli("hook", "uninstall", "git")).lastLine).toBe(lastLine);
  expect(repository.read(".git/hooks/pre-push")).toContain(theirs);
});
