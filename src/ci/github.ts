import * as z from "zod";
import { CheckpointError, causeOf } from "../support/errors.ts";
import { readIfPresent } from "../support/files.ts";
import { decodeText } from "../support/text.ts";
import { basesOfPush, branchNamed, type CiEvent, commitNamed } from "./event.ts";

/** Not `GITHUB_TOKEN`, which a check may need: this one is kept from every check. */
export const TOKEN_VARIABLE = "CHECKPOINT_GITHUB_TOKEN";
const API_TIMEOUT_MS = 15_000;

const text = z.string().nullish();
const labelsSchema = z.array(z.object({ name: z.string() }));
const payloadSchema = z.object({
  pull_request: z
    .object({ base: z.object({ ref: text, sha: text }).nullish(), labels: labelsSchema.nullish() })
    .nullish(),
  merge_group: z.object({ base_sha: text }).nullish(),
  before: text,
  repository: z.object({ default_branch: text }).nullish(),
});
const pullSchema = z.object({ labels: labelsSchema, merged_at: text });

export function githubEvent(env: NodeJS.ProcessEnv): CiEvent {
  const { pull_request: pull, merge_group: queue, before, repository } = payloadOf(env);
  const event = { service: "github", trigger: env.GITHUB_EVENT_NAME ?? "event" } as const;
  if (pull || env.GITHUB_BASE_REF) {
    // The payload's commit can be older than the one that GitHub merged the work with.
    const bases = [
      ...branchNamed(pull?.base?.ref ?? env.GITHUB_BASE_REF),
      ...commitNamed(pull?.base?.sha),
    ];
    return { ...event, bases, labels: (pull?.labels ?? []).map(({ name }) => name) };
  }
  if (queue) return { ...event, bases: commitNamed(queue.base_sha), labels: null };
  const branch = /^refs\/heads\/(.+)/s.exec(env.GITHUB_REF ?? "")?.[1] ?? env.GITHUB_REF_NAME;
  return {
    ...event,
    bases: basesOfPush({ branch, defaultBranch: repository?.default_branch, before }),
    labels: null,
  };
}

function payloadOf({
  GITHUB_EVENT_PATH: location,
}: NodeJS.ProcessEnv): z.infer<typeof payloadSchema> {
  if (!location) return {};
  try {
    const bytes = readIfPresent(location, { followLink: true });
    if (!bytes) throw new Error("it is missing");
    const { data } = payloadSchema.safeParse(JSON.parse(decodeText(bytes)));
    if (data) return data;
    throw new Error("it is not an event of GitHub's");
  } catch (error) {
    const message = `Cannot read GITHUB_EVENT_PATH (${location}): ${causeOf(error)}. Unset it, and name the base with --base.`;
    throw new CheckpointError("usage", message);
  }
}

/**
 * The labels of the pull request behind a merge queue's entry or a push, which those events leave
 * out. Nothing without a token. Throws if GitHub does not answer.
 */
export async function labelsFromApi(env: NodeJS.ProcessEnv): Promise<string[] | undefined> {
  const {
    GITHUB_API_URL: api,
    GITHUB_REPOSITORY: repository,
    GITHUB_SHA: commit,
    [TOKEN_VARIABLE]: token,
  } = env;
  if (!token || !api || !repository || !commit) return undefined;
  const queued = /^refs\/heads\/gh-readonly-queue\/.+\/pr-(\d+)-[0-9a-f]+$/.exec(
    env.GITHUB_REF ?? "",
  )?.[1];
  const isQueued = env.GITHUB_EVENT_NAME === "merge_group" && queued !== undefined;
  const response = await fetch(
    `${api}/repos/${repository}/${isQueued ? `pulls/${queued}` : `commits/${commit}/pulls`}`,
    {
      headers: { accept: "application/vnd.github+json", authorization: `Bearer ${token}` },
      signal: AbortSignal.timeout(API_TIMEOUT_MS),
    },
  );
  if (!response.ok) throw new Error(`GitHub answered ${response.status}`);
  const { data: pulls } = z.array(pullSchema).safeParse([await response.json()].flat());
  if (!pulls) throw new Error("GitHub's answer is no pull request");
  // Anyone can open a pull request that holds a commit. Only the one that brought it in may waive.
  const own = pulls.filter(({ merged_at }) => isQueued || merged_at);
  return own.flatMap(({ labels }) => labels.map(({ name }) => name));
}
