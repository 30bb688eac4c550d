import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { cacheFolder } from "../support/cache-folder.ts";
import { sha256 } from "../support/digest.ts";

const CACHED_COMMANDS = ["status", "verify", "run", "hook"];
const CHECKSUM_LENGTH = 64;
const MOST_FILES = 32;

/** V8's compiled form of the bundle, kept in the user's cache folder. Losing it only costs time. */
export class CodeCache {
  readonly #folder = cacheFolder(process.env);
  readonly #fileName: string | undefined;

  constructor(source: string, args: string[]) {
    const command = args.find((word) => CACHED_COMMANDS.includes(word));
    // V8 would accept a cache made for any other source of the same length.
    const key = sha256(`${process.version} ${process.arch} ${sha256(source)}`).slice(0, 24);
    this.#fileName = command && `${command}-${key}.v8`;
  }

  read(): Buffer | undefined {
    try {
      if (!this.#folder || !this.#fileName || !isPrivate(this.#folder)) return undefined;
      const bytes = readFileSync(join(this.#folder, this.#fileName));
      const code = bytes.subarray(CHECKSUM_LENGTH);
      // V8 does not check the body, and crashes on a damaged one.
      return bytes.toString("latin1", 0, CHECKSUM_LENGTH) === sha256(code) ? code : undefined;
    } catch {
      return undefined;
    }
  }

  write(compile: () => Buffer): void {
    try {
      if (!this.#folder || !this.#fileName) return;
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      if (!isPrivate(this.#folder)) return;
      this.#forgetOldBuilds(this.#folder);
      const code = compile();
      const file = join(this.#folder, this.#fileName);
      writeFileSync(`${file}.${process.pid}`, Buffer.concat([Buffer.from(sha256(code)), code]));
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
