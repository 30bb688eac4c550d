import { expect, test } from "vitest";
import { decodeRegistry, parseRegistry } from "../../src/registry/load.ts";
import { project } from "../support/project.ts";

const withTask = (body) => `{\n  "tasks": {\n    "a": ${body}\n  }\n}`;
const withKeys = (keys) => withTask(`{ "argv": ["x"], ${keys} }`);

test.each([
  [withKeys('"file": []'), '3:27: unknown key "file" in tasks.a. Did you mean "files"?'],
  [
    withKeys('"needs": ["aa"]'),
    '3:37: tasks.a.needs names the unknown task "aa". Did you mean "a"?',
  ],
  [withKeys('"needs": ["a"]'), '3:36: "needs" forms a cycle: a → a.'],
  [withKeys('"argv": ["y"]'), '3:27: duplicate key "argv".'],
  [withKeys('"files": "src"'), 'is "src", but must be a list in [ ]: write ["src"].'],
  [withKeys('"timeout": 90'), "3:38: tasks.a.timeout is 90, but must be a duration in quotes"],
  [withKeys('"timeout": "0s"'), 'is "0s", but must be a duration such as'],
  [withKeys('"enabled": "false"'), "Write false without quotes."],
  [withKeys('"enabled": False'), "Write true or false in lower case."],
  [withKeys('"cwd": null'), "For the default, leave the key out."],
  [withKeys('"expect": { "minTests": "14" }'), "Write 14 without quotes."],
  [withKeys('"expect": { "minTests": NaN }'), "JSON has no such value"],
  [withKeys('"files": ["src\\main"]'), "Write a backslash twice, or use a forward slash."],
  [
    withTask(`"npm run 'a b'"`),
    '3:10: tasks.a is a string, but commands run without a shell. Write ["npm", "run", "a b"].',
  ],
  [withTask('"a && b"'), 'Write ["sh", "-c", "a && b"].'],
  [withTask("[]"), "must start with the program to run"],
  [withTask("{}"), 'tasks.a has no "argv".'],
  [withTask("[“x”]"), "straight double quotes"],
  [withTask('\u00a0["x"]'), "That is a special space"],
  ['{ "tasks": { "a": ["x"], "A": ["x"] } }', '1:26: "A" and "a" differ only by case'],
  ['{ "tasks": { "../a": ["x"] } }', 'the name "../a" must start with a letter or digit'],
  ['{ "tasks": {}, "state": "../s.json" }', "must be a path of its own inside the project"],
  ['```json\n{ "tasks": {} }\n```', "Remove the Markdown fences"],
  ['{\n<<<<<<< HEAD\n"tasks": {}\n}', "2:1: a merge conflict starts here."],
  ["", "1:1: the file is empty."],
  ["[".repeat(100_000), "1:65: nested more than 64 levels deep."],
])("mistake %# is named, with its place and fix", (text, message) => {
  expect(() => parseRegistry(text)).toThrow(message);
  expect(() => parseRegistry(text)).toThrow(/^checks\/registry\.json:\d+:\d+: /);
});

test.each([
  ["Latin-1", Buffer.from(withTask('["café"]'), "latin1"), "3:15"],
  ["a cut-off character", Buffer.from([...Buffer.from("// é"), 0xef, 0xbf]), "1:5"],
  ["half a UTF-16 pair", Buffer.from(`\uFEFF${withTask('["\ud800"]')}`, "utf16le"), "3:12"],
  ["UTF-32", Buffer.from([0xff, 0xfe, 0, 0, 0x7b, 0, 0, 0]), "1:1"],
])("%s is refused rather than read as other text", (_, bytes, place) => {
  expect(() => decodeRegistry(bytes)).toThrow(`:${place}: these bytes are not UTF-8 or UTF-16`);
});

test("a replacement character that was saved on purpose is kept", () => {
  expect(decodeRegistry(Buffer.from('"\uFFFD"'))).toBe('"\uFFFD"');
});

test("5,001 tasks are refused", () => {
  const tasks = Object.fromEntries(Array.from({ length: 5001 }, (_, at) => [`t${at}`, ["x"]]));
  expect(() => parseRegistry(JSON.stringify({ tasks }))).toThrow("more than the limit of 5000");
});

test("a file past 4 MiB is refused with exit 2", async () => {
  const p = project({ files: { "checks/registry.json": `{"tasks":{}}${" ".repeat(2 ** 22)}` } });

  const { code, json } = await p.cli("status", "--json");

  expect([code, json.error.code]).toEqual([2, "invalid-registry"]);
  expect(json.error.message).toContain("larger than 4 MiB");
});

test("a path that climbs without end is refused before anything resolves it", () => {
  const registry = (steps) => JSON.stringify({ tasks: {}, exclude: [`${"../".repeat(steps)}a`] });
  expect(() => parseRegistry(registry(100_000))).toThrow('must not have "../" more than 100 times');
});
