import type { DiskPath } from "../support/paths.ts";
import { type FolderEntry, readEntries } from "./folder-entries.ts";
import type { NodeKind } from "./tree.ts";

const SLICE_MS = 1;
const SELDOM_INPUTS = /^(\.|node_modules$|target$|evidence$)/;

/** Packed, since an object and a string for each file would be held until git has answered. */
interface Listing {
  /** Joined by "/". */
  names: string;
  kinds: NodeKind[];
}

/** Lists folders while git works out what it ignores, which in a large tree takes as long. */
export class ReadAhead {
  readonly #listings = new Map<string, Listing>();

  /** Lists the folders below `top` until `answer` settles. */
  during(answer: Promise<unknown>, top: string): void {
    const waiting = [top];
    const stop = (): void => void waiting.splice(0);
    answer.then(stop, stop);

    const readSlice = (): void => {
      const until = Date.now() + SLICE_MS;
      for (let folder = waiting.pop(); folder !== undefined; folder = waiting.pop()) {
        for (const subfolder of this.#readEarly(folder)) waiting.push(subfolder);
        if (Date.now() > until) return void setImmediate(readSlice);
      }
    };
    setImmediate(readSlice);
  }

  /** Throws if the folder cannot be read. */
  entriesOf(location: DiskPath): FolderEntry[] {
    const listing = this.#listings.get(location);
    if (!listing) return readEntries(location);
    this.#listings.delete(location);
    const names = listing.names.split("/");
    return listing.kinds.map((kind, at) => ({ name: names[at] ?? "", kind }));
  }

  #readEarly(location: DiskPath): string[] {
    try {
      const entries = readEntries(location);
      const names = entries.map(({ name }) => name).join("/");
      this.#listings.set(location, { names, kinds: entries.map(({ kind }) => kind) });
      return entries
        .filter(({ name, kind }) => kind === "folder" && !SELDOM_INPUTS.test(name))
        .map(({ name }) => `${location}/${name}`);
    } catch {
      // If the folder is wanted after all, reading it again reports the cause.
      return [];
    }
  }
}
