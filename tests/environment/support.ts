import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { project as emptyProject } from "../support/project.ts";

export const IGNORED = "/state.json*\n/evidence/\nnode_modules\n.venv\n.env*\ndist\n";

/** A project with one source file, since a task without inputs never passes. */
export function project({ files, ...registry }) {
  return emptyProject({ files: { source: "", ...files }, ...registry });
}

/** Writes files below the project's home folder, as executables, and returns that folder's path. */
export function install(p, folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(p.home, folder, path)), { recursive: true });
    writeFileSync(join(p.home, folder, path), text, { mode: 0o755 });
  }
  return join(p.home, folder);
}

/** A program that passes, and whose bytes depend on `version`. */
export function program(version) {
  return `#!/bin/sh\n# ${version}\n`;
}

/** Options that put these folders first on PATH. */
export function withPath(p, ...folders) {
  return { env: { PATH: [...folders, p.env.PATH].join(":") } };
}

/** The messages of a task's reasons, as one line. */
export async function why(p, task, options) {
  return (await p.status(task, options)).reasons.map(({ message }) => message).join(" | ");
}

/** What npm leaves after installing these versions. With `lock`, its lockfile too. */
export function npmInstall(p, versions, { lock = false } = {}) {
  if (p.has("node_modules")) p.remove("node_modules");
  const entries = Object.entries(versions).map(([name, version]) => {
    p.write(`node_modules/${name}/package.json`, JSON.stringify({ name, version }));
    return [`node_modules/${name}`, { version }];
  });
  const packages = Object.fromEntries(entries);
  p.write("node_modules/.package-lock.json", JSON.stringify({ packages }));
  const all = { "": { dependencies: versions }, ...packages };
  if (lock) p.write("package-lock.json", JSON.stringify({ lockfileVersion: 3, packages: all }));
}
