import { maker, untestedWarning } from "../discovery/compiled.ts";
import type { Folder } from "../discovery/project-files.ts";
import { type Discovery, discovered, SOME_TESTS } from "../discovery/types.ts";
import { CARGO_ENV, CARGO_TARGET } from "./programs.ts";

export async function discoverCargo(folder: Folder): Promise<Discovery> {
  if (!folder.has("Cargo.toml")) return discovered();
  const check = maker(folder, "cargo", "Cargo.toml", [CARGO_TARGET]);
  const sources = folder.matching(/^(?!target\/).*\.rs$/);
  const hasTest = (file: string): boolean => /#\[[\w:]*test\b/.test(folder.text(file));
  const isUntested = sources.length > 0 && !sources.some(hasTest);

  // The first `cargo test` would write the lockfile, and so change its own inputs. Excluding the
  // file would hide every later update, so it becomes the output of a step of its own.
  const lockfile = folder.fromRoot("Cargo.lock");
  const lacksLockfile = !folder.has("Cargo.lock") && !(await folder.tree.ignores(lockfile));
  const files = [folder.fromRoot("**/Cargo.toml")];
  const fetch = check("fetch", { argv: ["cargo", "fetch"], files, outputs: [lockfile] });
  const before = lacksLockfile ? [{ ...fetch, prepares: true }] : [];

  const isWorkspace = /^\s*\[workspace[\].]/m.test(folder.text("Cargo.toml"));
  const definition = {
    argv: ["cargo", "test", ...(isWorkspace ? ["--workspace"] : [])],
    env: CARGO_ENV,
    expect: isUntested ? undefined : SOME_TESTS,
  };
  const test = check("test", definition, before);
  return discovered([...before, test], untestedWarning(test, isUntested));
}
