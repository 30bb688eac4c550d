import { LARGEST_RECORD, parseRun } from "../store/history.ts";
import type { RunFiles } from "../store/imports.ts";
import type { RunRecord } from "../store/record.ts";
import type { RunName } from "../store/run-names.ts";
import { sha256 } from "../support/digest.ts";
import type { FileContents, ReadableFolder } from "./source.ts";

export const ATTACHMENTS = ["log", "manifest", "sig", "tests.gz"] as const;

const SIGNATURE = /^-----BEGIN SSH SIGNATURE-----\s[\w\s+/=]+-----END SSH SIGNATURE-----\s*$/;
const LARGEST_SIGNATURE = 2 ** 16;

export type Validated =
  | { kind: "whole"; record: RunRecord; files: RunFiles }
  /** The record is sound. `files` leaves out the attachments that are not, or are too much. */
  | { kind: "incomplete" | "too-large"; record: RunRecord; files: RunFiles; cause: string }
  | { kind: "damaged"; cause: string };

/** Reads a run, and checks its record against its seal and name, and its files against the record. */
export async function validateRun(
  folder: ReadableFolder,
  task: string,
  { name, mostBytes }: { name: RunName; mostBytes: number },
): Promise<Validated> {
  const recordSize = folder.sizes.get(name.fileName) ?? null;
  if (recordSize === null) return { kind: "damaged", cause: "it is not a regular file" };
  if (recordSize > LARGEST_RECORD)
    return { kind: "damaged", cause: "it is too large for a record" };

  const readable = ATTACHMENTS.map((kind) => `${name.runId}.${kind}`).filter(
    (file) => typeof folder.sizes.get(file) === "number",
  );
  const size = readable.reduce((sum, file) => sum + (folder.sizes.get(file) ?? 0), recordSize);
  const contents = await folder.read([name.fileName, ...(size > mostBytes ? [] : readable)]);
  const bytes = contents.get(name.fileName) ?? { cause: "it is missing" };
  if (!Buffer.isBuffer(bytes)) return { kind: "damaged", cause: bytes.cause };
  const read = parseRun(bytes, task, name);
  if (read.kind === "damaged") return read;

  const { record } = read;
  if (size > mostBytes) {
    const files: RunFiles = { record: bytes, attachments: new Map() };
    const cause = `it takes ${megabytes(size)} MB, and ${megabytes(mostBytes)} MB is the most`;
    return { kind: "too-large", record, files, cause };
  }

  const { attachments, faults } = checkAttachments(name, record, folder, contents);
  const files: RunFiles = { record: bytes, attachments };
  if (faults.length === 0) return { kind: "whole", record, files };
  return { kind: "incomplete", record, files, cause: faults.join(" and ") };
}

/** The files that match the record, and what is wrong with the others. */
function checkAttachments(
  name: RunName,
  record: RunRecord,
  folder: ReadableFolder,
  contents: FileContents,
): { attachments: RunFiles["attachments"]; faults: string[] } {
  const attachments: RunFiles["attachments"] = new Map();
  const faults: string[] = [];
  const take = (kind: string, noun: string, isSound: (content: Buffer) => boolean): void => {
    const file = `${name.runId}.${kind}`;
    const content = contents.get(file);
    if (!folder.sizes.has(file)) faults.push(`its ${noun} is missing`);
    else if (content === undefined) faults.push(`its ${noun} is not a regular file`);
    else if (!Buffer.isBuffer(content))
      faults.push(`its ${noun} cannot be read (${content.cause})`);
    else if (!isSound(content)) faults.push(`its ${noun} was altered`);
    else attachments.set(file, content);
  };
  const { logHash, manifestHash } = record;
  if (logHash !== null) take("log", "log", (log) => sha256(log) === logHash);
  if (manifestHash !== null) take("manifest", "manifest", (text) => sha256(text) === manifestHash);
  const listHash = record.testList?.hash;
  if (listHash) take("tests.gz", "list of tests", (list) => sha256(list) === listHash);
  // Whose signature it is, and whether it holds, is for `verify --signers` to say.
  if (folder.sizes.has(`${name.runId}.sig`)) take("sig", "signature", looksLikeSignature);
  return { attachments, faults };
}

function looksLikeSignature(bytes: Buffer): boolean {
  return bytes.length <= LARGEST_SIGNATURE && SIGNATURE.test(bytes.toString());
}

function megabytes(bytes: number): number {
  return Math.ceil(bytes / 1e6);
}
