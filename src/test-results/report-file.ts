import { createHash } from "node:crypto";
import { constants, open, stat } from "node:fs/promises";
import { TextDecoder } from "node:util";
import { messageOf, systemCode } from "../support/errors.ts";
import type { DiskPath } from "../support/paths.ts";
import type { Reading } from "./tally.ts";

const MAX_BYTES = 2 ** 30;
const TOO_LARGE = "it is larger than the limit of 1 GiB";

/** Ends the reading of a report. The message is the cause shown to the user. */
export class InvalidReport extends Error {}

export interface ReportParser {
  write(text: string): void;
  end(): Reading;
}

/** Parses and hashes a report in one pass, so the hash is of the very bytes that were judged. */
export async function readReport(
  location: DiskPath,
  parser: ReportParser,
): Promise<Reading & { hash?: string | undefined }> {
  let hash: string | undefined;
  try {
    hash = await feed(location, parser);
    return { ...parser.end(), hash };
  } catch (error) {
    if (error instanceof InvalidReport) return { problem: error.message, hash };
    const code = systemCode(error);
    if (code === undefined) throw error;
    // The system's own message ends with an absolute path, which a record should not hold.
    return { problem: `it cannot be read (${messageOf(error).split(",")[0]})` };
  }
}

async function feed(location: DiskPath, parser: ReportParser): Promise<string> {
  requireSmallFile(await stat(location));
  // Without O_NONBLOCK, a FIFO that took the file's place just now would block forever.
  const file = await open(location, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    requireSmallFile(await file.stat());
    const hash = createHash("sha256");
    const buffer = Buffer.allocUnsafe(65_536);
    let decoder: TextDecoder | undefined;
    let size = 0;
    for (;;) {
      const { bytesRead } = await file.read(buffer);
      if (bytesRead === 0) break;
      size += bytesRead;
      if (size > MAX_BYTES) throw new InvalidReport(TOO_LARGE);
      const bytes = buffer.subarray(0, bytesRead);
      hash.update(bytes);
      decoder ??= decoderFor(bytes);
      parser.write(decoder.decode(bytes, { stream: true }));
    }
    if (!decoder) throw new InvalidReport("it is empty");
    parser.write(decoder.decode());
    return hash.digest("hex");
  } finally {
    await file.close();
  }
}

function requireSmallFile(stats: { size: number; isFile(): boolean }): void {
  if (!stats.isFile()) throw new InvalidReport("it is not a regular file");
  if (stats.size > MAX_BYTES) throw new InvalidReport(TOO_LARGE);
}

/** The bytes outrank an XML declaration, which goes stale when a shell re-encodes a file. */
function decoderFor(start: Buffer): TextDecoder {
  const head = start.toString("latin1", 0, 256);
  if (head.slice(0, 4).includes("\0\0")) {
    throw new InvalidReport("line 1: it is binary or UTF-32; write it as UTF-8");
  }
  if (head.startsWith("\xff\xfe") || head[1] === "\0") return new TextDecoder("utf-16le");
  if (head.startsWith("\xfe\xff") || head[0] === "\0") return new TextDecoder("utf-16be");

  const declared = /^\s*<\?xml[^>]*\sencoding\s*=\s*["']([\w.-]+)/.exec(head)?.[1];
  try {
    const decoder = new TextDecoder(declared);
    return decoder.encoding.startsWith("utf-16") ? new TextDecoder() : decoder;
  } catch {
    // The declaration was legible as ASCII, so the markup is too, and the counts will be right.
    return new TextDecoder();
  }
}
