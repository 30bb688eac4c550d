import { lstatSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { defaultBranchOf } from "../../git/default-branch.ts";
import { workTreeAround } from "../../git/work-tree.ts";
import type { InitReport } from "../../init/init.ts";
import { loadRegistry } from "../../registry/load.ts";
import { writeDurably } from "../../store/durable.ts";
import { pathInside } from "../../support/paths.ts";
import { withoutRepeats } from "../../support/text.ts";
import type { CiEvent } from "../event.ts";
import { githubWorkflow } from "./github.ts";
import { gitlabPipeline } from "./gitlab.ts";
import { URL_VARIABLE, type WorkflowNeeds, workflowNeeds } from "./needs.ts";

const GITHUB_PATH = ".github/workflows/checkpoint.yml";
const GITLAB_PATH = ".gitlab-ci.yml";
/** For a project that has a pipeline already. */
const GITLAB_INCLUDED_PATH = ".gitlab/checkpoint.yml";

export interface WorkflowChange {
  /** From the top of the repository. */
  path: string;
  /** False if a file was there, which is then left as it is. */
  created: boolean;
  /** What the user still has to do. */
  todo: string[];
}

export async function writeWorkflow(
  { root, dryRun, created, added, evidence }: InitReport,
  service: CiEvent["service"],
): Promise<WorkflowChange> {
  const top = workTreeAround(root)?.top ?? root;
  const isThere = (path: string): boolean =>
    Boolean(lstatSync(join(top, path), { throwIfNoEntry: false }));
  const registered = dryRun && created ? [] : [...loadRegistry(root).tasks.values()];
  const tasks = [...registered, ...added.map(({ definition }) => definition)];
  const needs = await workflowNeeds(
    top,
    pathInside(top, root) || ".",
    { tasks, evidence },
    await defaultBranchOf(top),
  );
  const path = service === "github" ? GITHUB_PATH : await gitlabPath(top, isThere);
  if (isThere(path)) return { path, created: false, todo: [] };

  const { stringify } = await import("yaml");
  const document = service === "github" ? githubWorkflow(needs) : gitlabPipeline(needs);
  // As YAML 1.1 reads it too, where a branch named `no` would be false.
  const text = stringify(document, {
    lineWidth: 0,
    aliasDuplicateObjects: false,
    compat: "yaml-1.1",
  });
  if (!dryRun) await writeDurably(join(top, path), text.replace(/^"on":/m, "on:"));
  return { path, created: true, todo: todoFor(needs, path) };
}

async function gitlabPath(top: string, isThere: (path: string) => boolean): Promise<string> {
  if (!isThere(GITLAB_PATH)) return GITLAB_PATH;

  const hasOurJob = /^checkpoint:/m.test(
    await readFile(join(top, GITLAB_PATH), "utf8").catch(() => ""),
  );
  return hasOurJob ? GITLAB_PATH : GITLAB_INCLUDED_PATH;
}

function todoFor({ exec, isPinned, needsMatrix, setups }: WorkflowNeeds, path: string): string[] {
  const isGitLab = path !== GITHUB_PATH;
  const images = withoutRepeats(setups.map(({ image }) => image));
  return [
    exec &&
      !isPinned &&
      "Add checkpoint-runner to devDependencies, since the workflow runs that copy.",
    !exec &&
      `Set the CI variable ${URL_VARIABLE} to the address of checkpoint's executable for Linux.`,
    !exec &&
      needsMatrix &&
      !isGitLab &&
      "In the job work, download the executable of each platform.",
    path === GITLAB_INCLUDED_PATH && `Add "- local: ${path}" to "include" in ${GITLAB_PATH}.`,
    isGitLab &&
      images.length > 1 &&
      `Give the job an image with the tools of all of these: ${images.join(", ")}.`,
    isGitLab &&
      needsMatrix &&
      "Some checks demand other platforms. Add a job with checkpoint ci work for each.",
    "Check that the workflow installs all that the checks need, and make its gate a required one.",
  ].filter((line) => typeof line === "string");
}
