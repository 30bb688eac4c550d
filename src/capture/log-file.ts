import { createHash } from "node:crypto";
import { crc32 } from "node:zlib";
import { diagnoseWrite } from "../support/write-errors.ts";
import { LiveFile } from "./live-file.ts";
import { Ring } from "./ring.ts";

export interface LogOptions {
  /** The task's latest log. It grows as the child prints, so that it can be followed. */
  readonly path: string;
  /** The same bytes, for the history. Removed if the log fails. */
  readonly copyPath: string;
  /** The most output to keep. The marker that stands for the rest is extra. */
  readonly maxBytes: number;
}

export type LogOutcome =
  | {
      readonly kind: "written";
      /** The SHA-256 and the size of the final file. */
      readonly hash: string;
      readonly bytes: number;
      /** Its CRC-32, by which it can be read back without hashing it again. */
      readonly checksum: number;
      readonly omittedBytes: number;
    }
  | { readonly kind: "failed"; readonly cause: string };

/** Neither method throws: a check runs to its end even if its log cannot be written. */
export interface Log {
  write(chunk: Buffer): void;
  /** Makes both files durable. */
  close(): Promise<LogOutcome>;
}

/** The tail is held in memory until the end, so it is capped even when `maxBytes` is large. */
const LARGEST_TAIL_BYTES = 4 * 1024 * 1024;

/** Up to this size, history has a file of its own, from which `repair` can restore an edited log. */
const LARGEST_COPY_BYTES = 8 * 1024 * 1024;

/** How much of a log's beginning is final as soon as it is written. */
export function headBytesOf(maxBytes: number): number {
  return maxBytes - Math.min(Math.floor(maxBytes / 2), LARGEST_TAIL_BYTES);
}

export function openLog({ path, copyPath, maxBytes }: LogOptions): Log {
  const copy = new LiveFile(copyPath);
  const latest = new LiveFile(path);
  const files = [latest, copy];
  const headBytes = headBytesOf(maxBytes);
  const tail = new Ring(maxBytes - headBytes);
  // Hashed on the way in, not read back, so that tampering during the run shows as a mismatch.
  const hash = createHash("sha256");
  let checksum = 0;
  let received = 0;

  function write(chunk: Buffer): void {
    const withinLimit = chunk.subarray(0, Math.max(0, maxBytes - received));
    for (const file of files) file.write(withinLimit, received);

    const isGettingLarge =
      received <= LARGEST_COPY_BYTES && received + withinLimit.length > LARGEST_COPY_BYTES;
    if (isGettingLarge) copy.becomeLinkTo(latest);
    const head = chunk.subarray(0, Math.max(0, headBytes - received));
    hash.update(head);
    checksum = crc32(head, checksum);
    tail.push(chunk.subarray(head.length));
    received += chunk.length;
  }

  async function close(): Promise<LogOutcome> {
    const omittedBytes = Math.max(0, received - maxBytes);
    const marker = Buffer.from(omittedBytes > 0 ? omissionMarker(omittedBytes) : "");
    const ending = Buffer.concat([marker, ...tail.contents()]);
    if (omittedBytes > 0) for (const file of files) file.write(ending, headBytes);
    await Promise.all(files.map((file) => file.close()));

    const failed = files.find((file) => file.failure);
    if (failed) {
      // On a full disk, this makes the room to record what happened.
      copy.discard();
      const { cause } = diagnoseWrite(failed.failure?.error);
      return { kind: "failed", cause: `cannot write ${failed.path}: ${cause}` };
    }
    const bytes = received - omittedBytes + marker.length;
    const digest = hash.update(ending).digest("hex");
    return {
      kind: "written",
      hash: digest,
      bytes,
      checksum: crc32(ending, checksum),
      omittedBytes,
    };
  }

  return { write, close };
}

function omissionMarker(bytes: number): string {
  return `\n[checkpoint: ${bytes} bytes omitted here; raise maxLogBytes to keep them]\n`;
}
