import { plainText } from "../../support/plain-text.ts";

/** What build tools print for a result from a cache outside the project. */
const SIGNS = [
  /\t\(cached\)/, // Go
  /\(cached\) PASSED/, // Bazel
  /> Task \S*:(test|compile\w+) (UP-TO-DATE|FROM-CACHE)/, // Gradle
  /cache hit, (replaying|suppressing)/, // Turborepo
  /\[(local|remote) cache\]|existing outputs match the cache/, // Nx
];
const REPLAYED = new RegExp(SIGNS.map(({ source }) => source).join("|"));
const LONGEST_MATCH = 300;

/** Watches a check's output for a sign that it replayed a result. */
export class ReplayWatcher {
  found: string | undefined;
  /** A sign may be split over two chunks. */
  #tail = "";

  write(chunk: Buffer): void {
    const text = this.#tail + chunk.toString("latin1");
    this.found ??= REPLAYED.exec(plainText(text))?.[0].trim();
    this.#tail = text.slice(-LONGEST_MATCH);
  }
}
