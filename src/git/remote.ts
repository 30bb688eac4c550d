import { setTimeout as sleep } from "node:timers/promises";
import type { ProgramResult } from "../platform/program.ts";
import { sha256 } from "../support/digest.ts";
import { CheckpointError } from "../support/errors.ts";
import { askGitText, git, tryGit } from "./git.ts";
import { currentBranch } from "./work-tree.ts";
import { diagnoseGitWrite, localWriteFailure } from "./write-failure.ts";

const MOST_FETCHES = 3;
const RACE_PAUSE_MS = 100;

export type Direction = "push" | "pull";

export interface Remote {
  /** As the user knows it: a name or a URL. */
  name: string;
  /** What git is given. */
  address: string;
}

/** Without a name, the remote that `git push` or `git pull` would use. */
export async function findRemote(
  cwd: string,
  given: string | undefined,
  direction: Direction,
): Promise<Remote> {
  const name = given ?? (await defaultRemote(cwd, direction));
  if (direction === "pull") return { name, address: name };
  // With a `pushurl`, fetching by name would read another repository than the one we push to.
  const urls = await askGitText(["config", "--get-all", `remote.${name}.pushurl`], cwd);
  return { name, address: urls?.split("\n")[0] ?? name };
}

async function defaultRemote(cwd: string, direction: Direction): Promise<string> {
  const remotes = linesOf(await git(["remote"], { cwd }));
  const [first, second] = remotes;
  if (first !== undefined && second === undefined) return first;

  const branch = `branch.${(await currentBranch(cwd)) ?? ""}`;
  const forPushing = direction === "push" ? [`${branch}.pushRemote`, "remote.pushDefault"] : [];
  for (const key of [...forPushing, `${branch}.remote`]) {
    const name = await askGitText(["config", key], cwd);
    if (name !== undefined && remotes.includes(name)) return name;
  }
  if (remotes.includes("origin")) return "origin";
  const problem = remotes.length > 0 ? "several remotes, and none is origin" : "no remote";
  const message = `This repository has ${problem}. Give a remote's name or URL after the command.`;
  throw new CheckpointError("usage", message);
}

/** A URL may carry a token. */
function withoutCredentials(text: string): string {
  return text.replace(/(\w:\/\/)[^\s/]*@/g, "$1");
}

/** One ref on a remote. Nothing here touches HEAD, FETCH_HEAD, the index, a branch or a tag. */
export class RemoteRef {
  readonly cwd: string;
  /** The remote, fit to be shown. */
  readonly label: string;
  readonly #remote: string;
  readonly #ref: string;
  /** Keeps what was last seen, so that git transfers only what is new. */
  readonly #localCopy: string;

  constructor(cwd: string, ref: string, remote: Remote) {
    this.cwd = cwd;
    this.label = withoutCredentials(remote.name);
    this.#remote = remote.address;
    this.#ref = ref;
    this.#localCopy = `${ref}-of/${sha256(withoutCredentials(remote.address)).slice(0, 16)}`;
  }

  /** Brings the ref's commit here and returns it, or null if the remote has no such ref. */
  async fetch(): Promise<string | null> {
    for (let attempt = 1; ; attempt++) {
      const tip = await this.#tip();
      if (tip === null || tip === (await this.#lastSeen())) return tip;
      const result = await this.#git([
        ...["fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--refmap="],
        ...["--no-recurse-submodules", "--no-auto-gc", "--no-filter"],
        ...["--", this.#remote, `+${this.#ref}:${this.#localCopy}`],
      ]);
      const fetched = result.exitCode === 0 ? await this.#lastSeen() : undefined;
      if (fetched) return fetched;
      if (result.exitCode === 0) {
        const message = `${this.#ref} on ${this.label} is not a commit, so it is not ours. It was left alone.`;
        throw new CheckpointError("foreign-data", message);
      }
      // Another command in this repository may be fetching the same ref.
      if (attempt === MOST_FETCHES) throw this.#failure("fetch from", result);
      await sleep(RACE_PAUSE_MS * attempt);
    }
  }

  /** Points the ref at `commit`, unless someone has moved it from `expected`. */
  async swap(expected: string | null, commit: string): Promise<"swapped" | "moved"> {
    const result = await this.#git([
      // Looking for deltas, git would hold ten logs in memory for each processor.
      ...["-c", "pack.threads=1", "-c", "pack.windowMemory=32m"],
      ...["push", "--porcelain", "--no-verify", "--no-signed"],
      ...["--no-follow-tags", "--recurse-submodules=no"],
      `--force-with-lease=${this.#ref}:${expected ?? ""}`,
      ...["--", this.#remote, `${commit}:${this.#ref}`],
    ]);
    if (result.exitCode === 0) {
      await this.#git(["update-ref", this.#localCopy, commit]);
      return "swapped";
    }
    const rejection = /^!\t.*\t(.*)$/m.exec(result.stdout.toString())?.[1];
    if (rejection !== undefined) {
      // Hosts word a concurrent push in many ways, so wait for it to end and look at the ref itself.
      await sleep(RACE_PAUSE_MS * (1 + Math.random()));
      if ((await this.#tip()) !== expected) return "moved";
    }
    throw this.#failure("push to", { ...result, stderr: `${rejection ?? ""}\n${result.stderr}` });
  }

  async #tip(): Promise<string | null> {
    const result = await this.#git(["ls-remote", "--", this.#remote, this.#ref]);
    if (result.exitCode !== 0) throw this.#failure("read", result);
    const line = linesOf(result.stdout).find((found) => found.endsWith(`\t${this.#ref}`));
    return line?.split("\t")[0] ?? null;
  }

  #lastSeen(): Promise<string | undefined> {
    const args = ["rev-parse", "--verify", "--quiet", `${this.#localCopy}^{commit}`];
    return askGitText(args, this.cwd);
  }

  #git(args: string[]): Promise<ProgramResult> {
    return tryGit(args, { cwd: this.cwd, skipsHooks: true });
  }

  #failure(action: "read" | "fetch from" | "push to", { stderr }: ProgramResult): CheckpointError {
    const said = withoutCredentials(stderr).trim().replace(/\s+/g, " ");
    // A push writes nothing here, so a failed write is the remote's, with or without a prefix.
    const isPush = action === "push to";
    const local = isPush ? undefined : localWriteFailure(withoutCredentials(stderr));
    if (local) return local;
    const remoteCause = diagnoseGitWrite(stderr)?.cause;
    const advice = remoteCause
      ? `On the remote, ${remoteCause}.`
      : `Check the remote's name and your access to ${this.#ref}.`;
    const message = `Cannot ${action} ${this.label}. ${advice} Git says: ${said}`;
    return new CheckpointError("git-failed", message);
  }
}

function linesOf(output: Buffer): string[] {
  return output.toString().split("\n").filter(Boolean);
}
