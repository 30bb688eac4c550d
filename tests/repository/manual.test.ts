import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { COMMANDS } from "../../src/cli/commands/index.ts";
import { GLOBAL_OPTIONS } from "../../src/cli/options.ts";
import { expectSchema, registrySchema, taskSchema } from "../../src/registry/keys.ts";
import { parseRegistry } from "../../src/registry/load.ts";
import { REASON_CODES } from "../../src/store/reason-codes.ts";
import { runRecordSchema } from "../../src/store/record.ts";
import { PROGRAM_FILE, REPOSITORY, start } from "../support/cli.ts";
import { project } from "../support/project.ts";

const read = (page) => readFileSync(join(REPOSITORY, page), "utf8");
const DOCS = readdirSync(join(REPOSITORY, "docs")).map((name) => `docs/${name}`);
const unmentioned = (words, text) =>
  words.filter((word) => !new RegExp(`\`${word}[\` ]`).test(text));
const flagsOf = (options) =>
  Object.keys(options).map((name) => (name.length > 1 ? `--${name}` : `-${name}`));

test("the README's quick start takes a new project to VERIFIED", async () => {
  const [, script] = /```sh\n(checkpoint init.*?)```/s.exec(read("README.md"));
  const p = project({
    files: {
      "package.json": JSON.stringify({ scripts: { test: "node --test" } }),
      "sum.test.js": 'require("node:test")("adds", () => {});',
    },
  });
  p.git("init", "-q");
  mkdirSync(join(p.home, "bin"));
  symlinkSync(PROGRAM_FILE, join(p.home, "bin", "checkpoint"));
  const env = { ...p.env, PATH: [join(p.home, "bin"), p.env.PATH].join(delimiter) };

  const { code, stdout, lastLine } = await start(["sh", "-ec", script], { cwd: p.root, env }).done;

  expect({ code, lastLine }, stdout).toEqual({
    code: 0,
    lastLine: "VERIFIED: the required check holds.",
  });
  expect(p.record("test").tests.passed).toBe(1);
});

test("the README's registry is valid", () => {
  const [, text] = /```jsonc\n(.*?)```/s.exec(read("README.md"));

  expect([...parseRegistry(text).tasks.keys()]).toEqual(["lint", "test"]);
});

test.each(COMMANDS)("$name and each of its flags are documented", ({ name, options }) => {
  const page = read("docs/commands.md");
  const section = page.split(/^(?=#)/m).find((part) => new RegExp(`^### \`${name}\\b`).test(part));
  const rows = page.split("\n").filter((line) => new RegExp(`^\\| \\[\`${name}\\b`).test(line));
  const text = section ?? rows.join("\n");

  expect(text).not.toBe("");
  expect(unmentioned(flagsOf(options), text)).toEqual([]);
});

test.each([
  ["global flag", flagsOf(GLOBAL_OPTIONS), "commands"],
  ["reason code", Object.keys(REASON_CODES), "statuses"],
  ["field of a record", Object.keys(runRecordSchema.shape), "statuses"],
  [
    "registry key",
    Object.keys({ ...registrySchema.shape, ...taskSchema.shape }).filter(
      (key) => key !== "$schema",
    ),
    "registry",
  ],
  ["expectation", Object.keys(expectSchema.shape), "expectations"],
])("every %s is documented", (_what, words, page) => {
  expect(unmentioned(words, read(`docs/${page}.md`))).toEqual([]);
});

test("the README lists every page, and every link leads somewhere", () => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .trim()
      .replaceAll(" ", "-");
  const anchorsIn = (page) => (read(page).match(/^#+ .*/gm) ?? []).map(anchorOf);
  const broken = [];
  for (const page of ["README.md", "CONTRIBUTING.md", ...DOCS]) {
    for (const [link, path, anchor] of read(page).matchAll(
      /\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)/g,
    )) {
      const target = path === "" ? page : join(dirname(page), path);
      const isThere =
        existsSync(join(REPOSITORY, target)) && (!anchor || anchorsIn(target).includes(anchor));
      if (!isThere) broken.push(`${page}: ${link}`);
    }
  }

  expect(broken).toEqual([]);
  expect(DOCS.filter((page) => !read("README.md").includes(`(${page})`))).toEqual([]);
});
