import {
  closeSync,
  fdatasync,
  fstatSync,
  linkSync,
  lstatSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  unlinkSync,
  writeSync,
} from "node:fs";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { flushFolder } from "../platform/index.ts";
import { isAbsent } from "../support/errors.ts";

/** Flushing as we go lets the disk work while the child does, instead of all at the end. */
const FLUSH_EVERY_BYTES = 16 * 1024 * 1024;

/** A new file that others can read as it grows. It keeps its first failure instead of throwing. */
export class LiveFile {
  readonly path: string;
  failure: { readonly error: unknown } | undefined;
  #fd: number | undefined;
  #isLink = false;
  #unflushedBytes = 0;
  #flushing: Promise<void> | undefined;

  constructor(path: string) {
    this.path = path;
    try {
      mkdirSync(dirname(path), { recursive: true });
      // Creating the file afresh never writes through a link that was left in its place.
      remove(path);
      this.#fd = openSync(path, "wx");
    } catch (error) {
      this.#fail(error);
    }
  }

  /** Synchronous, because copying to the page cache takes less time than a trip to a thread. */
  write(bytes: Buffer, position: number): void {
    if (this.#fd === undefined || this.failure || this.#isLink) return;
    try {
      // A disk that fills up takes part of a write, and only refuses the next one.
      for (let done = 0; done < bytes.length; ) {
        done += writeSync(this.#fd, bytes, done, bytes.length - done, position + done);
      }
    } catch (error) {
      this.#fail(error);
    }
    this.#unflushedBytes += bytes.length;
    if (this.#unflushedBytes >= FLUSH_EVERY_BYTES) this.#flushing ??= this.#flush(this.#fd);
  }

  /** Gives `other`'s file this name too, and writes no more. Without hard links, nothing changes. */
  becomeLinkTo(other: LiveFile): void {
    if (other.#fd === undefined || other.failure) return;
    const temporary = `${this.path}.${process.pid}`;
    try {
      linkSync(other.path, temporary);
      // The check may have put another file at that path.
      if (lstatSync(temporary).ino !== fstatSync(other.#fd).ino) return;
      renameSync(temporary, this.path);
      this.#isLink = true;
    } catch {
      // It goes on as a copy.
    } finally {
      rmSync(temporary, { force: true });
    }
  }

  /** Makes the file and its name durable. */
  async close(): Promise<void> {
    const fd = this.#fd;
    if (fd === undefined) return;
    this.#fd = undefined;
    await this.#flushing;
    if (!this.#isLink) await this.#flush(fd);
    try {
      closeSync(fd);
      flushFolder(dirname(this.path));
    } catch (error) {
      if (!isAbsent(error)) this.#fail(error);
    }
  }

  discard(): void {
    try {
      remove(this.path);
    } catch (error) {
      this.#fail(error);
    }
  }

  async #flush(fd: number): Promise<void> {
    this.#unflushedBytes = 0;
    await promisify(fdatasync)(fd).catch((error) => this.#fail(error));
    this.#flushing = undefined;
  }

  #fail(error: unknown): void {
    this.failure ??= { error };
  }
}

function remove(path: string): void {
  try {
    unlinkSync(path);
  } catch (error) {
    if (!isAbsent(error)) throw error;
  }
}
