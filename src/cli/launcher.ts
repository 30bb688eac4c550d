import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { CodeCache } from "./code-cache.ts";

// The executable. It loads the bundle by hand, since `require` cannot be given a code cache, and
// compiling takes longer than all the rest of a small `status`.

type Bundle = typeof import("./main.ts");

const args = process.argv.slice(2);
const file = join(__dirname, "cli.cjs");
const source = readFileSync(file, "latin1");
const cache = new CodeCache(source, args);
const script = new Script(`(function (module, require, __filename, __dirname) {${source}\n})`, {
  filename: file,
  cachedData: cache.read(),
});

const loaded = { exports: {} as Bundle };
script.runInThisContext()(loaded, require, file, dirname(file));

// If the event loop ever runs dry before `main` has answered, that must not read as success.
process.exitCode = 2;
void loaded.exports.main(args).then((exitCode) => {
  process.exitCode = exitCode;
  // Made now, so that it holds the functions that this command has really used.
  if (exitCode !== 2 && script.cachedDataRejected !== false)
    cache.write(() => script.createCachedData());
});
