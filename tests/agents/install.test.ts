import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { CLI } from "../support/cli.ts";
import { project, sh } from "../support/project.ts";
import { invoke, linkInto, withOnlyTheShell } from "./installed.ts";

const tasks = { unit: { argv: sh("grep -q good a.txt"), files: ["a.txt"] } };
const files = { "a.txt": "good\n", "src/deep/b.txt": "" };
const containing = (text) => expect.stringContaining(text);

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

/** What Gemini CLI does to every text in its settings. */
function substituted(text, env) {
  return text.replace(/\$(?:(\w+)|{([^}]+)})/g, (all, bare, braced) => env[bare ?? braced] ?? all);
}

test("Gemini CLI's substitution leaves the command whole, and installing again mends an old one", async () => {
  const home = project();
  const p = home.at(home.path("Bob's app"));
  const old = `sh -c 'for d in "$PWD"; do c=checkpoint; done; "$c" "$@"' checkpoint hook gemini stop`;
  const settings = { hooks: { AfterAgent: [{ hooks: [{ type: "command", command: old }] }] } };
  p.register({ tasks });
  p.writeAll({ ...files, ".gemini/settings.json": JSON.stringify(settings) });
  linkInto(p.path("node_modules/.bin"));

  const { json } = await p.ok("hook", "install", "gemini", "--scope", "$HOME/*", "--json");

  const [start, stop] = json.commands;
  const { AfterAgent } = JSON.parse(p.read(".gemini/settings.json")).hooks;
  expect(AfterAgent).toEqual([{ hooks: [{ type: "command", command: stop }] }]);
  const env = new Proxy({}, { get: (_, name) => (/^[a-z_]\w*$/i.test(name) ? "it's" : undefined) });
  for (const command of json.commands) expect(substituted(command, env)).toBe(command);
  expect((await invoke(p, start, p.root)).stdout).toContain("must stay within: $HOME/*");
  expect((await invoke(p, stop, p.path("src"))).json.decision).toBe("deny");
});
