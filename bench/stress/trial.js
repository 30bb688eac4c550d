import { createHash } from "node:crypto";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const MOST_SHOWN = 10;

/** One part of the stress test: its folder, its seeded choices and what it has seen. */
export class Trial {
  folder = realpathSync(mkdtempSync(join(tmpdir(), "checkpoint-stress-")));
  violations = 0;
  wasSkipped = false;
  #seed;
  #figures = new Map();

  constructor(seed) {
    this.#seed = seed;
  }

  /** Seeded choices. Each name has its own sequence, so lanes do not draw from one another's. */
  dice(name) {
    let draws = 0;
    const random = () => {
      const digest = createHash("sha256").update(`${this.#seed} ${name} ${draws++}`).digest();
      return digest.readUInt32BE() / 2 ** 32;
    };
    return { random, pick: (choices) => choices[Math.floor(random() * choices.length)] };
  }

  figure(label) {
    return this.#figures.get(label) ?? 0;
  }

  count(label, amount = 1) {
    this.#figures.set(label, this.figure(label) + amount);
  }

  noteLargest(label, amount) {
    this.#figures.set(label, Math.max(this.figure(label), Math.round(amount)));
  }

  demand(holds, violation) {
    if (!holds && ++this.violations <= MOST_SHOWN) console.log(`  VIOLATION: ${violation}`);
  }

  skip(reason) {
    this.wasSkipped = true;
    console.log(`  NOT RUN: ${reason}`);
  }

  finish(elapsedMs) {
    const figures = [...this.#figures].sort(([a], [b]) => a.localeCompare(b));
    if (!this.wasSkipped)
      figures.push([`violations, in ${Math.round(elapsedMs / 1000)} s`, this.violations]);
    for (const [label, amount] of figures) console.log(`${String(amount).padStart(8)}  ${label}`);
    if (this.violations > 0) console.log(`  Its files are kept in ${this.folder}`);
    else rmSync(this.folder, { recursive: true });
  }
}
