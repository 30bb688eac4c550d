import { Ring } from "./ring.ts";

const KEPT_BYTES = 128 * 1024;

/** The start of a check's output, where a compiler's first error is, and its end. */
export class OutputEnds {
  readonly #head: Buffer[] = [];
  readonly #tail = new Ring(KEPT_BYTES);
  #received = 0;

  push(chunk: Buffer): void {
    const head = chunk.subarray(0, Math.max(0, KEPT_BYTES - this.#received));
    if (head.length > 0) this.#head.push(head);
    this.#tail.push(chunk.subarray(head.length));
    this.#received += chunk.length;
  }

  text(): string {
    const gap = this.#received > 2 * KEPT_BYTES ? [Buffer.from("\n")] : [];
    return Buffer.concat([...this.#head, ...gap, ...this.#tail.contents()]).toString();
  }
}
