import { type FolderEntry, readEntries } from "./folder-entries.ts";

const SLICE_MS = 1;
/** Large, and seldom inputs. */
const NOT_WORTH_A_GUESS = /^(\.|node_modules$|target$)/;

/** Lists folders while git works out what it ignores, which in a large tree takes as long. */
export class ReadAhead {
  readonly #listings = new Map<string, FolderEntry[]>();

  /** Guesses at the folders that a walk from `top` will want, until `answer` settles. */
  during(answer: Promise<unknown>, top: string): void {
    const waiting = [top];
    const stop = (): void => void waiting.splice(0);
    answer.then(stop, stop);

    const readSlice = (): void => {
      const until = Date.now() + SLICE_MS;
      for (let folder = waiting.pop(); folder !== undefined; folder = waiting.pop()) {
        for (const subfolder of this.#guessAt(folder)) waiting.push(subfolder);
        if (Date.now() > until) return void setImmediate(readSlice);
      }
    };
    setImmediate(readSlice);
  }

  /** Throws if the folder cannot be read. */
  entriesOf(location: string): FolderEntry[] {
    const entries = this.#listings.get(location) ?? readEntries(location);
    this.#listings.delete(location);
    return entries;
  }

  #guessAt(location: string): string[] {
    try {
      const entries = readEntries(location);
      this.#listings.set(location, entries);
      return entries
        .filter(({ name, kind }) => kind === "folder" && !NOT_WORTH_A_GUESS.test(name))
        .map(({ name }) => `${location}/${name}`);
    } catch {
      // If the folder is wanted after all, reading it again reports the cause.
      return [];
    }
  }
}
