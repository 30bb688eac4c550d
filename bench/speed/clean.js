import { cpSync } from "node:fs";
import { race } from "./measure.js";
import { forget } from "./tools.js";
import { write } from "./tree.js";

const FILES_A_PACKAGE = 50;
const PASSED = /^PASSED/m;

/** One task in the working tree and in a clean copy, beside `packages` installed packages. */
export function cleanRuns(tree, packages, tools, rounds) {
  const cwd = `${tree}-clean`;
  forget(cwd, ".");
  cpSync(tree, cwd, { recursive: true });
  forget(cwd, "state.json", "evidence", "node_modules");
  for (let number = 0; number < packages; number++) {
    const folder = `node_modules/package-${number}`;
    write(cwd, `${folder}/package.json`, { name: `package-${number}`, version: "1.0.0" });
    for (let file = 1; file < FILES_A_PACKAGE; file++) write(cwd, `${folder}/lib/${file}.js`, "\n");
  }
  const run = (...flags) => ({ argv: tools.checkpoint("run", "check", ...flags), expect: PASSED });
  const cases = { inPlace: run(), clean: run("--clean"), commit: run("--rev", "HEAD") };
  const results = race(cases, { cwd, env: tools.env, rounds });
  forget(cwd, ".");
  return results;
}
