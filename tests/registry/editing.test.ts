import fc from "fast-check";
import { expect, test } from "vitest";
import { parseGuide, withGuideEnabled } from "../../src/guides/front-matter.ts";
import { withExclusions, withTask, withTaskEnabled } from "../../src/registry/edit/changes.ts";
import { parseRegistry } from "../../src/registry/load.ts";

test.each([
  ['{\n  "tasks": {}\n}\n', '{\n  "tasks": {\n    "b": ["y"]\n  }\n}\n'],
  ['{"tasks":{"a":["x"]}}', '{"tasks":{"a":["x"], "b": ["y"]}}'],
  [
    '{\r\n\t"tasks": {\r\n\t\t"a":   ["x"] // Why, and how\r\n\t}\r\n}',
    '{\r\n\t"tasks": {\r\n\t\t"a":   ["x"], // Why, and how\r\n\t\t"b": ["y"]\r\n\t}\r\n}',
  ],
  [
    '{\n "tasks": {\n  "a": ["x"],\n  // "c": ["z"],\n },\n}',
    '{\n "tasks": {\n  "a": ["x"],\n  // "c": ["z"],\n  "b": ["y"],\n },\n}',
  ],
  [
    '{\n "tasks": {\n  "b": [\n   "x" // Slow\n  ] // Kept\n }\n}',
    '{\n "tasks": {\n  // Slow\n  "b": ["y"] // Kept\n }\n}',
  ],
])("edit %# follows the file's layout and keeps its comments", (before, after) => {
  expect(withTask(before, "b", { argv: ["y"] })).toBe(after);
});

test("edits change only what is asked, wherever blanks and comments stand", () => {
  const tokens =
    '{ "exclude" : [ "e" ] , "tasks" : { "a" : [ "x" ] , "b" : { "argv" : [ "y" ] , } } }'.split(
      " ",
    );
  const gap = fc.constantFrom("", " ", "\n  ", "\r\n\t", " /* , } */ ", " // note, ]\n");
  const gaps = fc.array(gap, { minLength: tokens.length, maxLength: tokens.length });
  const comments = (text) => text.match(/\/\* , } \*\/|\/\/ note, ]/g) ?? [];

  const property = fc.property(gaps, (between) => {
    const before = tokens.map((token, at) => token + between[at]).join("");
    let after = withTaskEnabled(withTaskEnabled(before, "a", false), "b", false);
    after = withExclusions(withTask(after, "c", { argv: ["z"], files: ["f".repeat(90)] }), ["g"]);
    after = withTask(after, "b", { argv: ["w"] });

    const { tasks, exclude } = parseRegistry(after);
    const summary = [...tasks.values()].map(
      ({ name, argv, enabled }) => `${name} ${argv} ${enabled}`,
    );
    expect([summary, exclude]).toEqual([
      ["a x false", "b w true", "c z true"],
      ["e", "g"],
    ]);
    expect(comments(after)).toEqual(comments(before));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test.each([
  ["Body\n", "---\nenabled: false\n---\n\nBody\n"],
  ["---\n---\nBody", "---\nenabled: false\n---\nBody"],
  ["---\r\nid: x\r\n---\r\nBody", "---\r\nid: x\r\nenabled: false\r\n---\r\nBody"],
  ['---\n"enabled":  true # Ours\n---\nBody', '---\n"enabled":  false # Ours\n---\nBody'],
  ["---\n{ id: x }\n---\nBody", "---\n{ enabled: false, id: x }\n---\nBody"],
  [
    "---\nmine:\n  enabled: true\n---\nBody",
    "---\nmine:\n  enabled: true\nenabled: false\n---\nBody",
  ],
])("guide %# is switched and otherwise left alone", async (before, after) => {
  expect(await withGuideEnabled(before, false)).toBe(after);
  expect((await parseGuide(after)).frontMatter.enabled).toBe(false);
});
