import { KeyOrder } from "../support/key-order.ts";
import type { InputFile } from "./input-file.ts";
import type { TreeNode } from "./tree.ts";
import type { Unreadable } from "./unreadable.ts";

export type Source = Pick<TreeNode, "path" | "location" | "kind" | "isExecutable">;
type Reading = InputFile | Unreadable | "gone";

export interface Hashed {
  files: InputFile[];
  unreadable: Unreadable[];
}

/** What one scan has found in each file, so that every task sees the same. */
export class Readings {
  readonly #sources = new KeyOrder<Source>();
  readonly #readings: Reading[] = [];

  lacking(sources: readonly Source[]): readonly Source[] {
    if (this.#readings.length === 0) return sources;
    return sources.filter((source) => this.#sources.rowOf(source) === undefined);
  }

  add(source: Source, reading: Reading): void {
    this.#readings[this.#sources.place(source)] = reading;
  }

  /** Each of `sources` must have been added. Those that have gone are left out. */
  of(sources: readonly Source[]): Hashed {
    const hashed: Hashed = { files: [], unreadable: [] };
    for (const source of sources) {
      const reading = this.#readings[this.#sources.rowOf(source) ?? -1];
      if (reading === undefined) throw new Error(`${source.path} was never read`);
      if (reading === "gone") continue;
      if ("hash" in reading) hashed.files.push(reading);
      else hashed.unreadable.push(reading);
    }
    return hashed;
  }
}
