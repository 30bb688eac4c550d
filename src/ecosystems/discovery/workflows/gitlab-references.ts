import type { CollectionTag } from "yaml";
import * as z from "zod";

/** GitLab follows a reference through ten levels. */
const MOST_LEVELS = 10;
/** For all jobs together, since ten levels of ten references stand for ten billion lines. */
const MOST_LINES = 50_000;

/** `!reference [.setup, script]` stands for that part of another entry. */
export const REFERENCE_TAG: CollectionTag = {
  tag: "!reference",
  collection: "seq",
  resolve: (path) => ({ reference: path.toJSON() }),
};

const referenceSchema = z.object({ reference: z.tuple([z.string(), z.string()]) });

export class References {
  readonly #entryOf: (name: string) => Record<string, unknown> | undefined;
  #linesLeft = MOST_LINES;

  constructor(entryOf: (name: string) => Record<string, unknown> | undefined) {
    this.#entryOf = entryOf;
  }

  /** The script with each reference replaced by its lines, or undefined if they are too many. */
  spelledOut(script: unknown): unknown[] | undefined {
    const lines: unknown[] = [];
    const waiting = [{ item: script, level: 0 }];
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      const { item, level } = next;
      const inner = Array.isArray(item) ? item : this.#targetOf(item);
      if (!inner) lines.push(item);
      if (!inner || level > MOST_LEVELS) continue;
      if (level > 0) this.#linesLeft -= inner.length;
      if (level > 0 && this.#linesLeft < 0) return undefined;
      for (const each of inner.toReversed()) waiting.push({ item: each, level: level + 1 });
    }
    return lines;
  }

  #targetOf(item: unknown): unknown[] | undefined {
    const path = typeof item === "object" && referenceSchema.safeParse(item).data?.reference;
    return path ? [this.#entryOf(path[0])?.[path[1]]].flat() : undefined;
  }
}
