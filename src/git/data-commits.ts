import { createHash } from "node:crypto";
import { CheckpointError } from "../support/errors.ts";
import { encodeName } from "../support/raw-names.ts";
import { git, gitText } from "./git.ts";
import { rowsOf } from "./listing.ts";

// Commits that are read and written as plain data: no index, filter, hook or identity is involved.

const SCRATCH_REF = "refs/checkpoint/unborn";

export interface StoredBlob {
  id: string;
  /** Null for what is not a regular file. */
  size: number | null;
}

export interface Edits {
  write: Map<string, Buffer>;
  remove: Set<string>;
}

/** Every file of the commit, by path. */
export async function listBlobs(cwd: string, commit: string): Promise<Map<string, StoredBlob>> {
  const output = await git(["ls-tree", "-r", "-l", "-z", "--full-tree", commit], { cwd });
  const files = new Map<string, StoredBlob>();
  for (const { words, path } of rowsOf(output)) {
    const [mode = "", , id = "", size] = words;
    files.set(path, { id, size: mode.startsWith("100") ? Number(size) : null });
  }
  return files;
}

export async function readBlobs(cwd: string, ids: readonly string[]): Promise<Buffer[]> {
  if (ids.length === 0) return [];
  const output = await git(["cat-file", "--batch"], { cwd, input: `${ids.join("\n")}\n` });
  let at = 0;
  return ids.map((id) => {
    const start = output.indexOf("\n", at) + 1;
    const size = Number(output.toString("latin1", at, start).split(" ")[2]);
    if (Number.isNaN(size)) {
      throw new CheckpointError("git-failed", `Git has lost object ${id}. Check it with: git fsck`);
    }
    at = start + size + 1;
    return output.subarray(start, start + size);
  });
}

export function holdsBytes({ id, size }: StoredBlob, bytes: Buffer): boolean {
  if (size !== bytes.length) return false;
  const hash = createHash(id.length === 64 ? "sha256" : "sha1");
  return hash.update(`blob ${size}\0`).update(bytes).digest("hex") === id;
}

export async function historyLength(cwd: string, commit: string): Promise<number> {
  return Number(await gitText(["rev-list", "--count", commit, "--"], { cwd }));
}

/** Writes a commit that has the files of `base` with the edits, and that no ref points at. */
export async function commitEdits(
  cwd: string,
  { write, remove }: Edits,
  { base, keepsHistory }: { base: string | null; keepsHistory: boolean },
): Promise<string> {
  const script: (string | Buffer)[] = [
    `commit ${SCRATCH_REF}\nmark :1\n`,
    `committer checkpoint <checkpoint@invalid> ${Math.floor(Date.now() / 1000)} +0000\n`,
    "data <<END\nShare evidence\nEND\n",
  ];
  if (base !== null && keepsHistory) script.push(`from ${base}\n`);
  else if (base !== null) {
    script.push(`M 040000 ${await gitText(["rev-parse", `${base}^{tree}`], { cwd })} ""\n`);
  }
  for (const path of remove) script.push(`D ${quoted(path)}\n`);
  for (const [path, bytes] of write) {
    script.push(`M 100644 inline ${quoted(path)}\ndata ${bytes.length}\n`, bytes, "\n");
  }
  // fast-import needs a ref to commit to. Resetting it before the end keeps it from being written.
  script.push(`\nget-mark :1\nreset ${SCRATCH_REF}\n\ndone\n`);

  const input = Buffer.concat(
    script.map((part) => (Buffer.isBuffer(part) ? part : Buffer.from(part))),
  );
  return gitText(["fast-import", "--quiet", "--done"], { cwd, input, skipsHooks: true });
}

function quoted(path: string): string {
  const octal = (byte: string): string => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`;
  const bytes = encodeName(path).toString("latin1");
  return `"${bytes.replace(/[^\w./%-]/g, octal)}"`;
}
