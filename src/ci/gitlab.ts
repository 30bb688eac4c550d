import { basesOfPush, branchNamed, type CiEvent, commitNamed } from "./event.ts";

export function gitlabEvent(env: NodeJS.ProcessEnv): CiEvent {
  const bases = [
    // Set in merged-results pipelines and merge trains, whose files hold the target's later commits.
    // Against the diff's base, those would look like the work of the branch.
    ...commitNamed(env.CI_MERGE_REQUEST_TARGET_BRANCH_SHA),
    ...commitNamed(env.CI_MERGE_REQUEST_DIFF_BASE_SHA),
    ...branchNamed(env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME),
  ];
  const push = {
    branch: env.CI_COMMIT_BRANCH,
    defaultBranch: env.CI_DEFAULT_BRANCH,
    before: env.CI_COMMIT_BEFORE_SHA,
  };
  return {
    service: "gitlab",
    trigger: env.CI_PIPELINE_SOURCE ?? "pipeline",
    // No other stands in for the first: the comparison would be wrong, not just older.
    bases: bases.length > 0 ? bases.slice(0, 1) : basesOfPush(push),
    labels:
      bases.length > 0 ? (env.CI_MERGE_REQUEST_LABELS ?? "").split(",").filter(Boolean) : null,
  };
}
