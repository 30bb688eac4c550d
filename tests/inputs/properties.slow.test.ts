import {
  existsSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { DiskTree } from "../../src/inputs/disk-tree.ts";
import { Glob } from "../../src/inputs/glob.ts";
import { compareWithManifest, manifestText, piecesOfStored } from "../../src/inputs/manifest.ts";
import { Scan } from "../../src/inputs/scan.ts";
import { StatCache } from "../../src/inputs/stat-cache.ts";
import { parseRegistry } from "../../src/registry/load.ts";
import { project } from "../support/project.ts";

const SEED = 20261225;
const registry = parseRegistry('{ "tasks": { "t": ["true"] } }');

async function scanned(root, cache = new StatCache()) {
  const { inputs } = await new Scan({ root, registry, env: {} }, { cache }).current(
    registry.tasks.get("t"),
  );
  return inputs;
}

const folder = fc.array(fc.constantFrom("a", "b", "a-b", "build"), { maxLength: 3 });
const file = fc
  .tuple(folder, fc.constantFrom("x.js", "x.log", "keep.log", "a.txt", ".env", "[x]"))
  .map(([names, name]) => [...names, name].join("/"));
const rule = fc.constantFrom(
  ...[
    "*.log",
    "!keep.log",
    "build/",
    "/a",
    "a/b",
    "b/*",
    "!b/a",
    "**/a/*.js",
    "!build/",
    ".env",
    "*.js",
    "\\[x]",
  ],
);

test("the default inputs are what git lists, with git or without", async () => {
  const ignoreFiles = fc.array(fc.tuple(folder, fc.array(rule, { minLength: 1, maxLength: 4 })), {
    maxLength: 3,
  });
  const property = fc.asyncProperty(
    fc.array(file, { maxLength: 25, size: "max" }),
    ignoreFiles,
    async (paths, ignores) => {
      const p = project();
      for (const path of paths) p.write(path, "");
      for (const [names, rules] of ignores)
        p.write([...names, ".gitignore"].join("/"), rules.join("\n"));
      const listed = async () => (await scanned(p.root)).files().map(({ path }) => path);

      const withoutGit = await listed();
      p.git("init", "-q", "--template=");
      const byGit = p
        .git("ls-files", "-z", "-co", "--exclude-standard")
        .split("\0")
        .filter(Boolean);
      // As if the folders had not changed for a while, so that git's one listing has to do.
      const later = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 10_000);
      const withGit = await listed();
      later.mockRestore();

      expect({ withGit, withoutGit }).toEqual({ withGit: byGit, withoutGit: byGit });
    },
  );
  await fc.assert(property, { seed: SEED, numRuns: 60 });
});

test("a glob matches what the plain reading of its pattern does", () => {
  const name = fc.constantFrom("a", "b", "ab", "a.b", ".a", "a\nb", "(a)");
  const segment = fc.oneof(name, fc.constantFrom("*", "**", "?", "a*", "*b", "*a*b", "*.*", "?*?"));
  const fits = (pattern, text) => {
    const source = pattern.replace(/[.()]/g, "\\$&").replaceAll("?", ".").replaceAll("*", ".*");
    return new RegExp(`^${source}$`, "s").test(text);
  };
  const matches = ([first, ...pattern], path) => {
    if (first === undefined) return true;
    if (first === "**") return path.some((_, skipped) => matches(pattern, path.slice(skipped)));
    return path.length > 0 && fits(first, path[0]) && matches(pattern, path.slice(1));
  };
  const lengths = { minLength: 1, maxLength: 4 };
  const property = fc.property(
    fc.array(segment, lengths),
    fc.array(name, lengths),
    (pattern, path) => {
      expect(Glob.of([pattern.join("/")]).matches(path.join("/"))).toBe(matches(pattern, path));
    },
  );
  fc.assert(property, { seed: SEED, numRuns: 3000 });
});

test("a cached scan equals an uncached one, whatever happens to the files or the cache", async () => {
  const name = fc.constantFrom("a", "b", "c");
  const steps = {
    write: (p, path, text) => p.write(path, text),
    disguise(p, path, text) {
      const { atime, mtime } = statSync(p.path(path), { throwIfNoEntry: false }) ?? {
        atime: 1,
        mtime: 1,
      };
      p.write(path, text);
      utimesSync(p.path(path), atime, mtime);
    },
    replace(p, path, text) {
      p.write("../spare", text);
      renameSync(p.path("../spare"), p.path(path));
    },
    remove: (p, path) => rmSync(p.path(path), { force: true }),
    settle: () => new Promise((resolve) => setTimeout(resolve, 60)),
    damage(p, _path, _text, at) {
      if (!p.has("../cache")) return;
      const bytes = readFileSync(p.path("../cache"));
      bytes[at % bytes.length] ^= 1;
      writeFileSync(
        p.path("../cache"),
        at % 5 === 0 ? bytes.subarray(0, 1 + (at % bytes.length)) : bytes,
      );
    },
  };
  const step = fc.tuple(
    fc.constantFrom(...Object.keys(steps)),
    name,
    fc.constantFrom("1", "2"),
    fc.nat(999),
  );
  let savedCaches = 0;
  const property = fc.asyncProperty(
    fc.array(step, { minLength: 12, maxLength: 20 }),
    async (script) => {
      const p = project({ files: { a: "1", b: "1", c: "1" } });
      for (const [kind, ...args] of script) {
        await steps[kind](p, ...args);
        const cache = new StatCache(p.path("../cache"));
        const cached = await scanned(p.root, cache);
        cache.save(p.path("../cache"), p.root);
        expect(cached.manifestHash()).toBe((await scanned(p.root)).manifestHash());
      }
      if (existsSync(p.path("../cache"))) savedCaches++;
    },
  );
  await fc.assert(property, { seed: SEED, numRuns: 15 });
  expect(savedCaches).toBeGreaterThan(7);
});

test("a tree that follows an earlier one sees what a new one does", async () => {
  const describe = async (tree, folder = tree.top) => {
    const lines = [];
    for (const node of await tree.children(folder)) {
      lines.push([node.path, node.location, node.kind, node.isIgnored]);
      if (node.kind === "folder") lines.push(...(await describe(tree, node)));
    }
    return lines;
  };
  const steps = {
    file: (p, path) => p.write(path, ""),
    folder: (p, path) => p.write(`${path}/inner`, ""),
    link: (p, path) => symlinkSync("nowhere", p.path(path)),
    ignore(p, path) {
      p.write(path, "");
      p.write(".gitignore", path);
    },
    remove() {},
  };
  const step = fc.tuple(
    fc.constantFrom(...Object.keys(steps)),
    fc.constantFrom("a", "\u00e9", "e\u0301"),
  );
  const property = fc.asyncProperty(fc.array(step, { minLength: 10 }), async (script) => {
    const p = project({ files: { ".gitignore": "" } });
    let tree = new DiskTree(p.root);
    for (const [kind, path] of script) {
      rmSync(p.path(path), { recursive: true, force: true });
      steps[kind](p, path);
      tree = new DiskTree(p.root, tree);
      expect(await describe(tree)).toEqual(await describe(new DiskTree(p.root)));
    }
  });
  await fc.assert(property, { seed: SEED, numRuns: 30 });
});

test("a stored manifest of many pieces names exactly the files that differ", () => {
  const path = (number) => `src/\uac00${String(number).padStart(4, "0")}${number % 9 ? "" : "\n"}`;
  const all = Array.from({ length: 1500 }, (_, number) => number);
  const some = fc.uniqueArray(fc.constantFrom(0, 1, 380, 381, 382, 383, 760, 1498, 1499));
  const property = fc.property(some, some, some, (notBefore, notAfter, edited) => {
    const files = (absent, changed) =>
      all
        .filter((number) => !absent.includes(number))
        .map((n) => ({
          type: "f",
          hash: (changed.includes(n) ? "b" : "a").repeat(64),
          path: path(n),
        }));
    const stored = Buffer.from(manifestText(files(notBefore, [])));
    const only = (numbers, ...others) =>
      all.filter((n) => numbers.includes(n) && !others.flat().includes(n)).map(path);

    const found = compareWithManifest(piecesOfStored(stored), files(notAfter, edited));

    expect({ ...found, modified: found.modified.map(({ after }) => after.path) }).toEqual({
      added: only(notBefore, notAfter),
      removed: only(notAfter, notBefore),
      modified: only(edited, notBefore, notAfter),
    });
  });
  fc.assert(property, { seed: SEED, numRuns: 40 });
});
