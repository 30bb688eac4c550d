import { expect, test } from "vitest";
import { project } from "../support/project.ts";

// Command lines that the release accepted, though its manual did not show them.

test("true or false after a switch is its value", async () => {
  const p = project({ files: { "a.txt": "" }, tasks: { test: ["true"] }, git: true });
  p.git("init", "-q", "--bare", "../remote.git");
  p.git("remote", "add", "origin", "../remote.git");
  await p.ok("run", "-q", "true");

  expect((await p.ok("verify", "--strict", "true", "--json", "true")).json.ok).toBe(true);
  expect((await p.ok("verify", "--json", "false")).lastLine).toMatch(/^VERIFIED/);

  await p.ok("push", "--dry-run", "true");
  expect(p.git("ls-remote", "origin")).toBe("");
  await p.ok("push", "--dry-run", "false");
  expect(p.git("ls-remote", "origin")).not.toBe("");
});

test("unless it names a task, where the command has room for one", async () => {
  const p = project({ files: { "a.txt": "" }, tasks: { false: ["true"], other: ["false"] } });

  const ran = await p.ok("run", "-C", p.root, "--json", "true", "-q", "false", { cwd: p.home });
  expect(ran.json.tasks.map(({ name }) => name)).toEqual(["false"]);
  expect((await p.ok("inspect", "--json", "false")).json.task).toBe("false");
  expect((await p.ok("inspect", "other", "--json", "false")).lastLine).toMatch(/^READY/);
  expect((await p.ok("note", "--json", "false", "---half-way")).stdout).not.toMatch(/^\{/);
  expect((await p.ok("note")).stdout).toContain("---half-way");
});

test("a flag that has no bearing on the answer changes nothing", async () => {
  const p = project({ files: { "a.txt": "" }, tasks: { test: ["true"] } });
  const printed = async (line) => (await p.ok(...line.split(" "))).stdout;

  expect(await printed("status --matrix -v")).toBe('{"task":["test"]}\n');
  expect(await printed("--version --json")).toMatch(/^\d+\.\d+\.\d+\n$/);
  expect(await printed("--help --json")).toBe(await printed("--help"));
  expect(await printed("help run --json")).toBe(await printed("run --help"));
  expect((await p.cli("completion", "bash", "--", "x")).code).toBe(0);
});

test("one dash, an empty value, quotes that no shell took off, and a value after the command", async () => {
  const tasks = { test: ["true"], spare: { argv: ["true"], required: false } };
  const p = project({ files: { "a.txt": "" }, tasks, profiles: { x: ["spare"] } });
  const printed = async (line) => (await p.ok(...line.split(" "))).stdout;
  const plain = await printed("status");

  expect(await printed("status -verbose")).toBe(await printed("status -v"));
  expect(await printed("-help")).toBe(await printed("--help"));
  expect(await printed("status --json=")).toBe(plain);
  expect(await printed("--json status false")).toBe(plain);
  expect(JSON.parse(await printed("status --json --profile='x'")).profile).toBe("x");
});
