/** Remembers the last `capacity` bytes that it was given. */
export class Ring {
  readonly #capacity: number;
  #buffer: Buffer | undefined;
  #written = 0;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  push(chunk: Buffer): void {
    const last = chunk.subarray(Math.max(0, chunk.length - this.#capacity));
    if (last.length === 0) return;
    this.#buffer ??= Buffer.alloc(this.#capacity);
    const beforeWrapping = last.copy(this.#buffer, this.#written % this.#capacity);
    last.copy(this.#buffer, 0, beforeWrapping);
    this.#written += last.length;
  }

  /** In order, oldest first. */
  contents(): Buffer[] {
    if (!this.#buffer) return [];
    const next = this.#written % this.#capacity;
    const newest = this.#buffer.subarray(0, next);
    return this.#written < this.#capacity ? [newest] : [this.#buffer.subarray(next), newest];
  }
}
