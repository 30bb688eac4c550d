import { normalizeEntry } from "../registry/normalize.ts";

/** Entries have no escapes, so a character of a path that would be read as syntax becomes `?`. */
export function entryFor(path: string): string {
  const plain = path.replace(/[*\\\p{Cs}\p{Cc}]|\{(?=[^,]*,.*\})|(?<=^[a-z]):(?=\/)/gisu, "?");
  return normalizeEntry(`./${plain}`);
}
