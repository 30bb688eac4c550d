/** Something in the remote that the work could be compared with. */
export type BaseCandidate = { kind: "branch"; name: string } | { kind: "commit"; id: string };

/** What a CI service says about the job. */
export interface CiEvent {
  service: "github" | "gitlab";
  /** What set it off, in the service's own word. */
  trigger: string;
  /** The best first. Empty where there is nothing to compare with. */
  bases: BaseCandidate[];
  /** Of the pull request. Null where the event does not carry them. */
  labels: string[] | null;
}

export function branchNamed(name: string | null | undefined): BaseCandidate[] {
  return name ? [{ kind: "branch", name }] : [];
}

/** Both services give a row of zeros for "none". */
export function commitNamed(id: string | null | undefined): BaseCandidate[] {
  return id && /^(?!0+$)[0-9a-f]{40,64}$/.test(id) ? [{ kind: "commit", id }] : [];
}

/**
 * A push to the default branch is compared with what that was before. Any other branch is compared
 * with the default one, or a weakened check would be forgotten by the second push.
 */
export function basesOfPush(
  push: Record<"branch" | "defaultBranch" | "before", string | null | undefined>,
): BaseCandidate[] {
  const { branch, defaultBranch, before } = push;
  const others = branch === defaultBranch ? [] : branchNamed(defaultBranch);
  return [...others, ...commitNamed(before)];
}
