import { createSummaryReader } from "../../ecosystems/summaries.ts";
import type { Expect } from "../../registry/types.ts";
import { PlainTextDecoder } from "../../support/plain-text.ts";
import { LineSplitter } from "../../test-results/lines.ts";
import type { LineReader, Reading } from "../../test-results/tally.ts";
import { TapReader } from "../../test-results/tap.ts";
import { namesReport } from "./judge.ts";
import { PackageRouter } from "./packages.ts";
import { PhraseSearch } from "./phrases.ts";

export interface OutputResults {
  missing: string[];
  forbidden: string[];
  /** Present when tests are counted from the output. */
  tests: (Reading & { source: Source }) | undefined;
}

type Source = "tap" | "summary";

/** Reads a check's output as it goes by, doing only what the expectations need. */
export class OutputWatcher {
  readonly #expect: Expect;
  readonly #decoder = new PlainTextDecoder();
  readonly #phrases: PhraseSearch;
  readonly #tests: { source: Source; reader: LineReader; lines: LineSplitter } | undefined;

  constructor(expect: Expect, cwd: string) {
    this.#expect = expect;
    this.#phrases = new PhraseSearch([...(expect.output ?? []), ...(expect.forbid ?? [])]);
    const source = sourceOfCounts(expect);
    if (!source) return;
    const reader = new PackageRouter(() =>
      source === "tap" ? new TapReader(cwd) : createSummaryReader(cwd),
    );
    const lines = new LineSplitter((line, number) => reader.line(line, number));
    this.#tests = { source, reader, lines };
  }

  write(chunk: Buffer): void {
    if (this.#tests || !this.#phrases.done) this.#take(this.#decoder.write(chunk));
  }

  end(): OutputResults {
    this.#take(this.#decoder.end());
    this.#tests?.lines.end();
    const { output = [], forbid = [] } = this.#expect;
    return {
      missing: output.filter((phrase) => !this.#phrases.saw(phrase)),
      forbidden: forbid.filter((phrase) => this.#phrases.saw(phrase)),
      tests: this.#tests && { source: this.#tests.source, ...this.#tests.reader.end() },
    };
  }

  #take(text: string): void {
    this.#phrases.write(text);
    this.#tests?.lines.write(text);
  }
}

function sourceOfCounts(expect: Expect): Source | undefined {
  if (expect.tap === true) return "tap";
  const wantsCounts = expect.minTests !== undefined || expect.maxSkipped !== undefined;
  return wantsCounts && !namesReport(expect) ? "summary" : undefined;
}
