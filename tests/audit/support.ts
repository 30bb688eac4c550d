import { lacks } from "../support/cli.ts";

export const canTrace = process.platform === "linux" && !lacks("strace", "-o", "/dev/null", "true");

export const SKIP_REASON = "(skipped without Linux and a working strace)";

/** The audit's JSON, with its exit code as `code` and the undeclared files as `paths`. */
export async function audited(project, task, options = {}) {
  const { code, json } = await project.cli("audit", task, "--json", options);
  return { ...json, code, paths: json.undeclared?.map(({ path }) => path) };
}

/** Follows the audit's advice. */
export function addEntries(project, { task, add }) {
  project.editRegistry(({ tasks }) => {
    for (const [key, entries] of Object.entries(add)) {
      tasks[task][key] = [...(tasks[task][key] ?? []), ...entries];
    }
  });
}
