import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { cacheFolder } from "../support/cache-folder.ts";
import { sha256 } from "../support/digest.ts";

/** Filled in by the build. */
declare const BUILD_HASH: string;

const CHECKSUM_BYTES = 4;
const MOST_FILES = 64;

/** V8's compiled form of a bundle, kept in the user's cache folder. Losing it only costs time. */
export class CodeCache {
  readonly #folder = cacheFolder(process.env);
  readonly #fileName: string;

  /** `file` is the one that holds the bundle. */
  constructor(command: string, bundle: string, file: string) {
    // V8 would accept a cache made for any other source of the same length.
    const { size, ctimeMs, ino } = statSync(file);
    const { version, arch, execArgv, env } = process;
    const key = JSON.stringify([
      BUILD_HASH,
      bundle,
      size,
      ctimeMs,
      ino,
      version,
      arch,
      execArgv,
      env.NODE_OPTIONS,
    ]);
    this.#fileName = `${command}-${sha256(key).slice(0, 24)}.v8`;
  }

  read(): Buffer | undefined {
    try {
      if (!this.#folder || !isPrivate(this.#folder)) return undefined;
      const bytes = readFileSync(join(this.#folder, this.#fileName));
      const code = bytes.subarray(CHECKSUM_BYTES);
      // V8 does not check the body, and crashes on a damaged one.
      return bytes.readUInt32LE() === crc32(code) ? code : undefined;
    } catch {
      return undefined;
    }
  }

  write(compile: () => Buffer): void {
    try {
      if (!this.#folder) return;
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      if (!isPrivate(this.#folder)) return;
      this.#forgetOldBuilds(this.#folder);
      const code = compile();
      const file = join(this.#folder, this.#fileName);
      const checksum = Buffer.alloc(CHECKSUM_BYTES);
      checksum.writeUInt32LE(crc32(code));
      writeFileSync(`${file}.${process.pid}`, Buffer.concat([checksum, code]));
      renameSync(`${file}.${process.pid}`, file);
    } catch {
      // A read-only home is no reason to fail.
    }
  }

  #forgetOldBuilds(folder: string): void {
    const names = readdirSync(folder).filter((name) => /\.v8(\.\d+)?$/.test(name));
    if (names.length < MOST_FILES) return;
    for (const name of names) rmSync(join(folder, name), { force: true });
  }
}

/** The cache is code, so nobody else may be able to write it. */
function isPrivate(folder: string): boolean {
  const { uid, mode } = lstatSync(folder);
  return !process.getuid || (uid === process.getuid() && (mode & 0o022) === 0);
}
