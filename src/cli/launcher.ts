import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { CodeCache } from "./code-cache.ts";

// The executable. It loads the bundles by hand, since `require` cannot be given a code cache, and
// compiling takes longer than all the rest of a small `status`.

/** Filled in by the build: the commands that have a slimmer bundle of their own. */
declare const EVERYDAY_COMMANDS: string[];

const args = process.argv.slice(2);
const [firstWord = ""] = args;
const loaded = new Map<string, unknown>();
const uncached: { cache: CodeCache; script: Script }[] = [];

function load(name: string): unknown {
  if (!name.startsWith("./")) return require(name);
  if (loaded.has(name)) return loaded.get(name);

  const file = join(__dirname, name);
  const cache = new CodeCache(file);
  const source = `(function (module, require, __filename, __dirname) {${readFileSync(file, "latin1")}\n})`;
  const script = new Script(source, { filename: file, cachedData: cache.read() });
  if (script.cachedDataRejected !== false) uncached.push({ cache, script });

  const bundle = { exports: {} };
  script.runInThisContext()(bundle, load, file, __dirname);
  loaded.set(name, bundle.exports);
  return bundle.exports;
}

/** Node and yargs throw wherever they ask for a working folder that has been removed. */
function leaveFolderIfGone(): boolean {
  try {
    process.cwd();
    return false;
  } catch {
    process.chdir(__dirname);
    return true;
  }
}

const isFolderGone = leaveFolderIfGone();
const bundleName = EVERYDAY_COMMANDS.includes(firstWord) ? `./cli-${firstWord}.cjs` : "./cli.cjs";
const { main } = load(bundleName) as typeof import("./main.ts");

// If the event loop ever runs dry before `main` has answered, that must not read as success.
process.exitCode = 2;
void main(args, { isFolderGone }).then((exitCode) => {
  process.exitCode = exitCode;
  // Made now, so that they hold the functions that real work has used.
  const hasWorked = exitCode !== 2 && !args.some((word) => /^(-h|--help|--version)$/.test(word));
  if (hasWorked)
    for (const { cache, script } of uncached) cache.write(() => script.createCachedData());
});
