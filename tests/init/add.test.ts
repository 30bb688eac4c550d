import { lstatSync, readdirSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { addTask } from "../../src/init/add.ts";
import { editFile } from "../../src/project/edit-file.ts";
import { project, sh } from "../support/project.ts";

const REGISTRY = "checks/registry.json";

test("add registers a task and a guide that holds no values, and runs nothing", async () => {
  const p = project({ tasks: { build: ["true"] }, files: { "src/a": "" } });
  p.env.REGION = "value-of-region";

  const flags = ["--files", "src", "--files", "!*.md", "--env", "REGION", "--needs", "build"];
  const command = ["touch", "1e3", "--force", p.path("ran")];
  const { json } = await p.ok(
    "add",
    "e2e",
    ...flags,
    "--description",
    "Slow",
    "--json",
    "--",
    ...command,
  );

  expect(json).toMatchObject({ executed: false, guide: { path: "checks/e2e.md", created: true } });
  expect(JSON.parse(p.read(REGISTRY)).tasks.e2e).toEqual({
    argv: command,
    files: ["src", "!*.md"],
    env: ["REGION"],
    needs: ["build"],
    description: "Slow",
  });
  expect(readdirSync(p.root).sort()).toEqual(["checks", "src"]);
  expect(p.read("checks/e2e.md")).toContain("`REGION`");
  for (const value of [p.env.REGION, p.root, "--force"]) {
    expect(p.read("checks/e2e.md")).not.toContain(value);
  }
});

test("a request that cannot stand is refused, and the registry stays as it was", async () => {
  const p = project({ tasks: { lint: ["true"] } });
  const before = p.read(REGISTRY);
  const ofWords = [
    ["lint -- x", "Add --force to replace it."],
    ["a", "The command is missing."],
    ["a --env TOKEN=made-up -- x", "without a value: --env TOKEN."],
  ];
  const ofTasks = [
    ["Lint", {}, "differ only by case"],
    ["a/b", {}, "must start with a letter or digit"],
    [
      "a",
      { needs: ["lnt"] },
      'Nothing was added: tasks.a.needs names the unknown task "lnt". Did you mean "lint"?',
    ],
    ["a", { files: ["../other"] }, "leads outside the root"],
  ];

  for (const [words, message] of ofWords) {
    const { code, stderr } = await p.cli("add", ...words.split(" "));
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  }
  for (const [name, keys, message] of ofTasks) {
    const adding = addTask(p.root, p.env, { name, definition: { argv: ["x"], ...keys } });
    await expect(adding).rejects.toMatchObject({
      name: "CheckpointError",
      message: expect.stringContaining(message),
    });
  }
  expect([p.read(REGISTRY), readdirSync(p.path("checks"))]).toEqual([before, ["registry.json"]]);
});

test("--force keeps the guide and the switches, and says what it drops", async () => {
  const a = { argv: sh("old"), timeout: "1m", enabled: false, manual: true };
  const p = project({ tasks: { a }, files: { "checks/a.md": "Mine\n" } });

  const { json } = await p.ok("add", "a", "--force", "--json", "--", "no-such-program");

  expect(json).toMatchObject({ replaced: true, dropped: ["timeout"], guide: { created: false } });
  expect(json.warnings).toEqual([expect.stringContaining("was not found on PATH")]);
  expect(JSON.parse(p.read(REGISTRY)).tasks.a).toEqual({
    argv: ["no-such-program"],
    manual: true,
    enabled: false,
  });
  expect(p.read("checks/a.md")).toBe("Mine\n");
});

test("a linked UTF-16 registry stays a link, in UTF-16", async () => {
  const saved = (tasks) => Buffer.from(`\uFEFF{\r\n  "tasks": {${tasks}}\r\n}`, "utf16le");
  const p = project({ files: { [REGISTRY]: saved("") } });
  renameSync(p.path(REGISTRY), p.path("shared.json"));
  symlinkSync("../shared.json", p.path(REGISTRY));

  await p.ok("add", "회귀", "--", "true");

  expect(lstatSync(p.path(REGISTRY)).isSymbolicLink()).toBe(true);
  expect(readFileSync(p.path("shared.json"))).toEqual(saved('\r\n    "회귀": ["true"]\r\n  '));
});

test("commands that edit at once lose no task", async () => {
  const p = project();
  const names = ["a", "b", "c", "d", "e", "f"];

  await Promise.all(names.map((name) => p.ok("add", name, "--", "true")));

  expect(Object.keys(JSON.parse(p.read(REGISTRY)).tasks).sort()).toEqual(names);
  expect(p.read(".gitignore").match(/evidence/g)).toHaveLength(1);
});

test("what an editor saves during an edit is kept", async () => {
  const p = project({ files: { file: "first" } });

  await editFile(p.root, "file", async (bytes) => {
    p.write("file", "saved");
    return { contents: Buffer.from(`${bytes}, edited`), result: undefined };
  });

  expect(p.read("file")).toBe("saved, edited");
});
