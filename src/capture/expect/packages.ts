import { combine, type LineReader, type Reading } from "../../test-results/tally.ts";
import { type ScriptStart, scriptStartIn } from "./script-starts.ts";

/** A prefix of `pnpm -r`, such as `packages/cart test`, that is known without a starting line. */
const TEST_SCRIPT = /^(?!ok )[\w.@/-]+ test(?:[:_-][\w:.-]+)?$/;
const OPEN_PACKAGES = 256;

/** Gives each workspace package a reader of its own, because their lines are interleaved. */
export class PackageRouter implements LineReader {
  readonly #createReader: () => LineReader;
  readonly #unprefixed: LineReader;
  readonly #open = new Map<string, LineReader>();
  /** Takes the unprefixed lines while they come from a cache. */
  #replay: LineReader | undefined;
  #closed: Reading = {};

  constructor(createReader: () => LineReader) {
    this.#createReader = createReader;
    this.#unprefixed = createReader();
  }

  line(text: string, number: number): void {
    const colon = text.indexOf(": ");
    const prefix = colon < 0 ? "" : text.slice(0, colon);
    const start = scriptStartIn(text);
    if (start) this.#begin(start);

    if (prefix !== "" && (this.#open.has(prefix) || TEST_SCRIPT.test(prefix))) {
      this.#readerFor(prefix).line(text.slice(colon + 2), number);
    } else {
      (this.#replay ?? this.#unprefixed).line(text, number);
    }
  }

  end(): Reading {
    const readers = [this.#unprefixed, this.#replay, ...this.#open.values()];
    return combine([this.#closed, ...readers.map((reader) => reader?.end() ?? {})]);
  }

  #begin({ prefix, isReplay, isHeading }: ScriptStart): void {
    if (isHeading) {
      this.#close(this.#replay);
      this.#replay = isReplay ? refusingReplay(this.#createReader()) : undefined;
    }
    if (prefix === undefined) return;
    const reader = this.#readerFor(prefix);
    if (isReplay && !isHeading) this.#open.set(prefix, refusingReplay(reader));
  }

  #close(reader: LineReader | undefined): void {
    if (reader) this.#closed = combine([this.#closed, reader.end()]);
  }

  #readerFor(prefix: string): LineReader {
    const reader = this.#open.get(prefix) ?? inOtherFolder(this.#createReader());
    // Inserting it anew keeps the map in order of last use.
    this.#open.delete(prefix);
    this.#open.set(prefix, reader);
    for (const [idlePrefix, idle] of this.#open) {
      if (this.#open.size <= OPEN_PACKAGES) break;
      this.#close(idle);
      this.#open.delete(idlePrefix);
    }
    return reader;
  }
}

/** Tests in a cache's replayed output did not run now. Replayed output without tests is harmless. */
function refusingReplay(reader: LineReader): LineReader {
  const problem = "its test results are replayed from a cache; add --force or --skip-nx-cache";
  return {
    line: (text, number) => reader.line(text, number),
    end: () => (reader.end().tally ? { problem } : {}),
  };
}

/** A prefix does not say where its package is, so no command can be given to rerun a test there. */
function inOtherFolder(reader: LineReader): LineReader {
  return {
    line: (text, number) => reader.line(text, number),
    end() {
      const reading = reader.end();
      for (const failure of reading.tally?.failures ?? []) failure.test = undefined;
      return reading;
    },
  };
}
