import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { embeddedBundle, isSingleExecutable } from "../platform/single-executable.ts";
import { CodeCache } from "./code-cache.ts";

// The entry point. It loads a bundle by hand, since `require` cannot be given a code cache, and
// compiling takes longer than all the rest of a small `status`.

/** Filled in by the build: the commands that have a slimmer bundle of their own. */
declare const FREQUENT_COMMANDS: string[];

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
const args = process.argv.slice(2);
const [firstWord = ""] = args;
const hasSlimBundle =
  FREQUENT_COMMANDS.includes(firstWord) && !args.some((word) => word.startsWith("--watch"));
const name = hasSlimBundle ? `cli-${firstWord}.cjs` : "cli.cjs";
const file = join(__dirname, name);

const source = isSingleExecutable ? embeddedBundle(name) : readFileSync(file, "latin1");
// Each command has a cache of its own, which holds the functions that it calls and no others.
const commandName = /^[a-z]{2,16}$/.test(firstWord) ? firstWord : "any";
const cache = new CodeCache(commandName, name, isSingleExecutable ? process.execPath : file);
const script = new Script(`(function (module, require, __filename, __dirname) {${source}\n})`, {
  filename: file,
  cachedData: cache.read(),
});
const bundle = { exports: {} };
script.runInThisContext()(bundle, require, file, __dirname);
const { main } = bundle.exports as typeof import("./main.ts");

// If the event loop ever runs dry before `main` has answered, that must not read as success.
process.exitCode = 2;
void main(args, { isFolderGone }).then((exitCode) => {
  process.exitCode = exitCode;
  // V8 compiles a function at its first call, so a cache made after help would hold few of them.
  const hasWorked = exitCode !== 2 && !args.some((word) => /^(-h|--help|--version)$/.test(word));
  const wasCached = script.cachedDataRejected === false;
  if (hasWorked && !wasCached) cache.write(() => script.createCachedData());
  // Once all output is written. Left to itself, Node would first take its heap apart.
  process.once("beforeExit", () => process.exit());
});
