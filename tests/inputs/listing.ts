import { parseManifest } from "../../src/inputs/manifest.ts";

/** The paths that the task's latest run counted, from its manifest. */
export function inputsOf(p, task) {
  const { runId } = p.record(task);
  return parseManifest(p.read(`evidence/runs/${task}/${runId}.manifest`)).map(({ path }) => path);
}

/** Tasks that do nothing, each with the given `files`. */
export function watching(filesByTask) {
  return Object.fromEntries(
    Object.entries(filesByTask).map(([name, files]) => [name, { argv: ["true"], files }]),
  );
}

export function emptyFiles(...paths) {
  return Object.fromEntries(paths.map((path) => [path, ""]));
}
