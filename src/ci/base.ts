import { fetchFromOrigin, isBranchName } from "../git/fetch.ts";
import { findCommit, type Repository, repositoryAround } from "../git/revisions.ts";
import { CheckpointError } from "../support/errors.ts";
import type { BaseCandidate, CiEvent } from "./event.ts";
import { githubEvent } from "./github.ts";
import { gitlabEvent } from "./gitlab.ts";

export function eventOf(env: NodeJS.ProcessEnv): CiEvent | undefined {
  if (env.GITHUB_ACTIONS === "true") return githubEvent(env);
  return env.GITLAB_CI === "true" ? gitlabEvent(env) : undefined;
}

/** The ref to compare with, fetched if the clone lacks it. Nothing if the event has no base. */
export async function baseOf(
  root: string,
  event: CiEvent | undefined,
): Promise<string | undefined> {
  if (!event) {
    const message =
      "This is neither GitHub Actions nor GitLab CI, so the base is unknown. Name it, as in: checkpoint ci --base origin/main";
    throw new CheckpointError("usage", message);
  }
  const [best] = event.bases;
  if (!best) return undefined;
  const repository = await repositoryAround(root);
  for (const candidate of event.bases) {
    if (await obtain(repository, candidate)) return refOf(candidate);
  }
  const depth = event.service === "github" ? "fetch-depth: 0 on the checkout" : 'GIT_DEPTH: "0"';
  const message = `The base ${best.kind === "branch" ? best.name : best.id} is not in this clone, and could not be fetched from origin. Set ${depth}, or name a base with --base.`;
  throw new CheckpointError("unknown-revision", message);
}

async function obtain(repository: Repository, candidate: BaseCandidate): Promise<boolean> {
  // A name with a colon or a star would be read as a refspec of another meaning.
  if (candidate.kind === "branch" && !(await isBranchName(repository, candidate.name)))
    return false;
  const ref = refOf(candidate);
  // A branch is fetched even if it is there: a reused workspace may hold last week's.
  const isSettled =
    candidate.kind === "commit" && !repository.isShallow && (await findCommit(repository, ref));
  if (isSettled) return true;
  const refspec = candidate.kind === "branch" ? `+refs/heads/${candidate.name}:${ref}` : ref;
  await fetchFromOrigin(repository, [refspec]);
  return (await findCommit(repository, ref)) !== undefined;
}

/** In full, since a tag may be called `origin/main`. */
function refOf(candidate: BaseCandidate): string {
  return candidate.kind === "branch" ? `refs/remotes/origin/${candidate.name}` : candidate.id;
}
