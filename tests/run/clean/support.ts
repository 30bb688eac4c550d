import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { project } from "../../support/project.ts";

/** Prints every file that a check can see. */
export const LIST = "find . -name .git -prune -o ! -type d -print | LC_ALL=C sort";

/** A project with a temporary folder of its own, so that a test sees what is left in it. */
export function cleanProject(options) {
  const p = project(options);
  p.env.TMPDIR = join(p.home, "tmp");
  mkdirSync(p.env.TMPDIR);
  p.scratchFolders = () =>
    readdirSync(p.env.TMPDIR).filter((name) => name.startsWith("checkpoint-clean"));
  return p;
}

/** The arguments of the command that a report advises. */
export function adviceOf({ json }) {
  return json.next.split(" ").slice(1);
}
