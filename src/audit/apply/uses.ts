import { posix } from "node:path";
import { matcherOf } from "../../inputs/glob.ts";
import type { Observation } from "../observation.ts";

/** They spare no work on a source: reading bytecode counts as reading it, and pytest keeps only names. */
const HARMLESS_CACHE = /(^|\/)(__pycache__|\.pytest_cache)(\/|$)/;
/** An ignored dotfile, such as `.env`, holds settings, unless its name says otherwise. */
const SETTINGS_FILE = /(^|\/)\.(?!.*(cache|stamp))[^/]*$/s;

/** A sign that a check depends on one of the project's own files. */
export interface Use {
  path: string;
  description: string;
}

/** The clearest signs come first. */
export function usesIn(observation: Observation): Use[] {
  const { task, accesses, filesBefore } = observation;
  const uses = (paths: Iterable<string>, verb: string, rest = ""): Use[] =>
    [...paths].flatMap((spelling) => {
      const before = filesBefore.at(spelling);
      if (before.kind !== "found" || before.node.kind === "folder" || before.node.isIgnored)
        return [];
      const { path } = before.node;
      return [{ path, description: `${task.name} ${verb} ${path}${rest}` }];
    });
  // Every Cargo command looks for this, to fill in the package's `readme`.
  const isCargoReadme = (path: string): boolean =>
    posix.basename(path) === "README.md" && accesses.read.has(posix.join(path, "../Cargo.toml"));
  // make decides by a file's date whether to rebuild what was made from it.
  const reused = reusedProduct(observation);
  const dated = reused === undefined ? [] : accesses.statted;
  return [
    ...uses(accesses.read, "opened"),
    ...uses(
      singledOut(accesses).filter((path) => !isCargoReadme(path)),
      "looked for",
    ),
    ...uses(dated, "read the date of", `, and reused ${reused}; audit after a clean`),
  ];
}

/** A build product or a cache that was there before the run, and that the run consulted. */
export function reusedProduct({ task, accesses, filesBefore }: Observation): string | undefined {
  const isOutput = matcherOf(task.outputs);
  const isProduct = (path: string): boolean => {
    const before = filesBefore.at(path);
    if (before.kind === "found") return before.node.kind === "file" && isOutput(path);
    if (before.kind !== "summarised") return false;
    if (before.folder.kind === "cache") return !HARMLESS_CACHE.test(path);
    return path.includes("node_modules/.cache/") && accesses.read.has(path);
  };
  const mayBeProduct = (path: string): boolean => {
    const before = filesBefore.at(path);
    if (before.kind !== "found" || before.node.kind !== "file") return false;
    return before.node.isIgnored && !SETTINGS_FILE.test(path);
  };
  const consulted = [...accesses.read, ...accesses.tested, ...accesses.statted];
  const askedForByName = [...accesses.read, ...singledOut(accesses)];
  return consulted.find(isProduct) ?? askedForByName.find(mayBeProduct);
}

/**
 * The files that the check asked about by name, without opening them. A tool that walks a folder
 * stats all that is in it, which says nothing.
 */
function singledOut({ tested, statted, listed, read }: Observation["accesses"]): string[] {
  const isListed = (folder: string): boolean => listed.has(folder) || read.has(folder);
  return [...tested, ...[...statted].filter((path) => !isListed(posix.dirname(path)))];
}
