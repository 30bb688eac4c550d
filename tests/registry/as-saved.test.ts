import { expect, test } from "vitest";
import { addTask } from "../../src/init/add.ts";
import { loadProject } from "../../src/project/project.ts";
import { inspect } from "../../src/run/inspect.ts";
import { project, sh } from "../support/project.ts";

const CLEAN = `{
  "tasks": {
    "a": { "argv": ["true"], "cwd": "src", "files": ["src/é.txt", "src/lib"] }
  }
}
`;
const utf16 = (text) => Buffer.from(text, "utf16le");

test.each([
  ["a byte order mark", `\uFEFF${CLEAN}`],
  ["UTF-16", utf16(`\uFEFF${CLEAN}`)],
  ["big-endian UTF-16 without a mark", utf16(CLEAN).swap16()],
  ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
  ["comments and trailing commas", `// Checks\n${CLEAN.replace("] }", ",], /* so */ },")}`],
  ["decomposed accents", CLEAN.normalize("NFD")],
  ["./ and backslashes", CLEAN.replaceAll('"src', '"./src').replaceAll("/", "\\\\")],
  [
    "another order",
    '{"tasks":{"a":{"files":["src/lib/","src/é.txt"],"cwd":"src/","argv":["true"]}}}',
  ],
])("a registry saved with %s gives the same fingerprint", async (_, saved) => {
  const p = project({ files: { "src/é.txt": "1", "src/lib/b": "2" } });
  const inspectAs = (contents) => {
    p.write("checks/registry.json", contents);
    return inspect(loadProject(p.root, p.env), "a");
  };

  const clean = await inspectAs(CLEAN);

  expect(clean.inputCount).toBe(2);
  expect((await inspectAs(saved)).fingerprint).toBe(clean.fingerprint);
});

test("names that parsers and objects trip over are tasks like any other", async () => {
  const names = ["test:unit", "1e3", "help", "constructor", "회귀", "null"];
  const p = project({ files: { "a.txt": "" } });
  for (const name of names) {
    // `run` below takes every name from the command line.
    if (name === "help") await p.ok("add", name, "--", "true");
    else await addTask(p.root, p.env, { name, definition: { argv: ["true"] }, force: false });
  }

  const run = await p.cli("run", ...names, "--json");
  const { guides, warnings } = (await p.ok("guide", "--json")).json;

  expect(run.json.tasks.map(({ name, status }) => [name, status])).toEqual(
    names.map((name) => [name, "passed"]),
  );
  expect([guides.map(({ task }) => task), warnings]).toEqual([names, []]);
});

test("a chain of 5,000 prerequisites is judged, and names the manual one at its start", async () => {
  const link = (at) => [
    `t${at}`,
    { argv: sh(""), ...(at ? { needs: [`t${at - 1}`] } : { manual: true }) },
  ];
  const tasks = Object.fromEntries(Array.from({ length: 5000 }, (_, at) => link(4999 - at)));
  const p = project({ tasks, files: { "a.txt": "" } });

  expect((await p.status("t4999")).next).toBe("checkpoint run t0 t4999 --with-needs");
});
