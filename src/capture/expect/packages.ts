import { combine, type LineReader, type Reading } from "./tally.ts";

/** `pnpm -r` prints `FOLDER SCRIPT$ COMMAND`, then `FOLDER SCRIPT: ` before each of its lines. */
const ANNOUNCEMENT = /^([^\s$][^$]{0,300} [^\s$]{1,100})\$ /;
/** A prefix that is plain enough without an announcement. */
const TEST_SCRIPT = /^(?!ok )[\w.@/-]+ test(?:[:_-][\w:.-]+)?$/;
const OPEN_PACKAGES = 256;

/** Gives each workspace package a reader of its own, because their lines are interleaved. */
export class PackageRouter implements LineReader {
  readonly #createReader: () => LineReader;
  readonly #unprefixed: LineReader;
  readonly #open = new Map<string, LineReader>();
  #closed: Reading = {};

  constructor(createReader: () => LineReader) {
    this.#createReader = createReader;
    this.#unprefixed = createReader();
  }

  line(text: string, number: number): void {
    const colon = text.indexOf(": ");
    const prefix = colon < 0 ? "" : text.slice(0, colon);
    if (prefix !== "" && (this.#open.has(prefix) || TEST_SCRIPT.test(prefix))) {
      this.#readerFor(prefix).line(text.slice(colon + 2), number);
      return;
    }
    const announced = text.includes("$ ") ? ANNOUNCEMENT.exec(text)?.[1] : undefined;
    if (announced) this.#readerFor(announced);
    this.#unprefixed.line(text, number);
  }

  end(): Reading {
    const readers = [this.#unprefixed, ...this.#open.values()];
    return combine([this.#closed, ...readers.map((reader) => reader.end())]);
  }

  #readerFor(prefix: string): LineReader {
    const reader = this.#open.get(prefix) ?? this.#createReader();
    // Inserting it anew keeps the map in order of last use.
    this.#open.delete(prefix);
    this.#open.set(prefix, reader);
    for (const [idlePrefix, idle] of this.#open) {
      if (this.#open.size <= OPEN_PACKAGES) break;
      this.#closed = combine([this.#closed, idle.end()]);
      this.#open.delete(idlePrefix);
    }
    return reader;
  }
}
