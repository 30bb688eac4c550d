const SEARCHES_BEFORE_INDEXING = 32;

/**
 * Keys that are mostly looked for in the order in which they came, as files are on a second walk.
 * That needs no index, and a `Map` of 100,000 files costs nearly a tenth of a `status`.
 */
export class KeyOrder<K> {
  readonly keys: K[];
  #rowsByKey: Map<K, number> | undefined;
  #nextRow = 0;
  #searches = 0;

  constructor(keys: K[] = []) {
    this.keys = keys;
  }

  rowOf(key: K): number | undefined {
    if (this.keys[this.#nextRow] === key) return this.#nextRow++;
    const row = this.#search(key);
    if (row !== undefined) this.#nextRow = row + 1;
    return row;
  }

  /** The key's row if it was the last one found, and otherwise a new row, without searching. */
  place(key: K): number {
    if (this.#nextRow > 0 && this.keys[this.#nextRow - 1] === key) return this.#nextRow - 1;
    this.#rowsByKey?.set(key, this.keys.length);
    return this.keys.push(key) - 1;
  }

  #search(key: K): number | undefined {
    if (++this.#searches > SEARCHES_BEFORE_INDEXING) {
      this.#rowsByKey ??= new Map(this.keys.map((known, row) => [known, row]));
      return this.#rowsByKey.get(key);
    }
    const row = this.keys.lastIndexOf(key);
    return row < 0 ? undefined : row;
  }
}
