import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY } from "../support/cli.ts";

const SOURCE = join(REPOSITORY, "src");
const FOLDERS = readdirSync(SOURCE).filter((name) => !name.endsWith(".ts"));

function foldersImportedBy(folder) {
  const files = readdirSync(join(SOURCE, folder), { recursive: true }).filter((name) =>
    name.endsWith(".ts"),
  );
  const targets = files.flatMap((file) => {
    const imports = readFileSync(join(SOURCE, folder, file), "utf8").matchAll(/"(\.[^"]*\.ts)"/g);
    return [...imports].map(
      ([, path]) => posix.join(folder, posix.dirname(file), path).split("/")[0],
    );
  });
  return [...new Set(targets)].filter((target) => target !== folder);
}

// Biome sees cycles between files, and the layers. Two folders of one layer could still need each other.
test("no folders import each other in a circle", () => {
  const left = new Map(FOLDERS.map((folder) => [folder, foldersImportedBy(folder)]));
  const lowest = () => [...left].find(([, imports]) => !imports.some((other) => left.has(other)));
  for (let found = lowest(); found; found = lowest()) left.delete(found[0]);

  expect([...left.keys()]).toEqual([]);
});

test.each(["biome.json", "docs/architecture.md"])("%s gives every folder a layer", (file) => {
  const text = readFileSync(join(REPOSITORY, file), "utf8");

  expect(FOLDERS.filter((folder) => !new RegExp(`[{,\`]${folder}[,}/]`).test(text))).toEqual([]);
});

test("no list is spread into a call that overflows the stack when the list is long", () => {
  const spreading = readdirSync(SOURCE, { recursive: true })
    .filter((file) => file.endsWith(".ts") && !file.endsWith("lists.ts"))
    .filter((file) => {
      const text = readFileSync(join(SOURCE, file), "utf8");
      return /\.(push|unshift|splice|max|min)\(\s*([\w +]+,\s*)*\.\.\./.test(text);
    });

  expect(spreading).toEqual([]);
});
