import { createHash } from "node:crypto";
import { CheckpointError } from "../support/errors.ts";
import { encodeName } from "../support/raw-names.ts";
import { git, gitText } from "./git.ts";
import { rowsOf } from "./listing.ts";

// Commits that are read and written as plain data: no index, filter, hook or identity is involved.

const SCRATCH_REF = "refs/checkpoint/unborn";
const BATCH_BYTES = 16 * 2 ** 20;

export interface StoredBlob {
  id: string;
  /** Null for what is not a regular file. */
  size: number | null;
}

/** A file to be written. Its bytes are read when they are needed, since logs can add up to gigabytes. */
export interface NewBlob {
  id: string;
  size: number;
  read(): Promise<Buffer>;
}

/** Without `read`, the blob holds on to the bytes. */
export type BlobMaker = (bytes: Buffer, read?: NewBlob["read"]) => NewBlob;

export interface Edits {
  write: Map<string, NewBlob>;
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

/** Names blobs as this repository does: by SHA-1 or by SHA-256. */
export async function blobMaker(cwd: string): Promise<BlobMaker> {
  const algorithm = await gitText(["rev-parse", "--show-object-format"], { cwd });
  return (bytes, read = holding(bytes)) => {
    const hash = createHash(algorithm).update(`blob ${bytes.length}\0`).update(bytes);
    return { id: hash.digest("hex"), size: bytes.length, read };
  };
}

function holding(bytes: Buffer): NewBlob["read"] {
  return async () => bytes;
}

/** In milliseconds, by the clock of whoever made the commit. */
export async function commitTime(cwd: string, commit: string): Promise<number> {
  const text = await gitText(["cat-file", "commit", commit], { cwd });
  return Number(/^committer .* (\d+) \S+$/m.exec(text)?.[1] ?? 0) * 1000;
}

export async function historyLength(cwd: string, commit: string): Promise<number> {
  return Number(await gitText(["rev-list", "--count", commit, "--"], { cwd }));
}

/** Writes a commit that has the files of `base` with the edits, and that no ref points at. */
export async function commitEdits(
  cwd: string,
  { write, remove }: Edits,
  { base, keepsHistory, time }: { base: string | null; keepsHistory: boolean; time: number },
): Promise<string> {
  await writeBlobs(cwd, write.values());
  const script = [
    `commit ${SCRATCH_REF}\nmark :1\n`,
    `committer checkpoint <checkpoint@invalid> ${Math.floor(time / 1000)} +0000\n`,
    "data <<END\nShare evidence\nEND\n",
  ];
  if (base !== null && keepsHistory) script.push(`from ${base}\n`);
  else if (base !== null) {
    script.push(`M 040000 ${await gitText(["rev-parse", `${base}^{tree}`], { cwd })} ""\n`);
  }
  for (const path of remove) script.push(`D ${quoted(path)}\n`);
  for (const [path, { id }] of write) script.push(`M 100644 ${id} ${quoted(path)}\n`);
  // fast-import needs a ref to commit to. Resetting it before the end keeps it from being written.
  script.push(`\nget-mark :1\nreset ${SCRATCH_REF}\n\n`);
  return fastImport(cwd, [Buffer.from(script.join(""))]);
}

/** Writes each distinct blob once, and holds only one batch of them in memory. */
async function writeBlobs(cwd: string, blobs: Iterable<NewBlob>): Promise<void> {
  const written = new Set<string>();
  let batch: Buffer[] = [];
  let batchBytes = 0;
  for (const { id, read } of blobs) {
    if (written.has(id)) continue;
    written.add(id);
    const bytes = await read();
    batch.push(Buffer.from(`blob\ndata ${bytes.length}\n`), bytes, Buffer.from("\n"));
    batchBytes += bytes.length;
    if (batchBytes < BATCH_BYTES) continue;
    await fastImport(cwd, batch);
    [batch, batchBytes] = [[], 0];
  }
  if (batch.length > 0) await fastImport(cwd, batch);
}

function fastImport(cwd: string, commands: Buffer[]): Promise<string> {
  const input = Buffer.concat([...commands, Buffer.from("done\n")]);
  return gitText(["fast-import", "--quiet", "--done"], { cwd, input, skipsHooks: true });
}

function quoted(path: string): string {
  const octal = (byte: string): string => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`;
  const bytes = encodeName(path).toString("latin1");
  return `"${bytes.replace(/[^\w./%-]/g, octal)}"`;
}
