import { digestOf } from "../support/digest.ts";
import { lazy } from "../support/memo.ts";
import { byteOrder } from "../support/raw-names.ts";
import { withoutRepeats } from "../support/text.ts";
import type { InputFile } from "./input-file.ts";
import { manifestHash } from "./manifest.ts";
import type { Unreadable } from "./unreadable.ts";

/** What one entry matches. Tasks with the same entry and exclusions share one. */
export interface Listing {
  files: InputFile[];
  manifestHash: string;
  /** A named file's own SHA-256, the manifest's for more, and null for nothing. */
  hash: string | null;
  unreadable: Unreadable[];
  outsideLinks: string[];
}

export interface InputEntry extends Listing {
  entry: string;
  origin: "files" | "optionalFiles" | "automatic";
}

export interface TaskInputs {
  entries: InputEntry[];
  /** Covers the path, type and bytes of every input. */
  digest: string;
  hashes: Record<string, string | null>;
  /** The entries of `files` that match nothing. */
  missing: string[];
  unreadable: Unreadable[];
  outsideLinks: string[];
  /** All entries' files, in byte order. Lazy, since judging a pass needs only `digest`. */
  files(): InputFile[];
  manifestHash(): string;
}

export function combineEntries(entries: InputEntry[]): TaskInputs {
  const unreadable = new Map(entries.flatMap((e) => e.unreadable).map((item) => [item.path, item]));
  const isMissing = ({ origin, hash, unreadable }: InputEntry): boolean =>
    origin === "files" && hash === null && unreadable.length === 0;
  const files = lazy(() => union(entries.map((entry) => entry.files)));
  const digests = Object.fromEntries(
    entries.map((e) => [`${e.origin} ${e.entry}`, e.manifestHash]),
  );
  return {
    entries,
    digest: digestOf([digests, [...unreadable.keys()].sort()]),
    hashes: Object.fromEntries(entries.map(({ entry, hash }) => [entry, hash])),
    missing: entries.filter(isMissing).map(({ entry }) => entry),
    unreadable: [...unreadable.values()],
    outsideLinks: withoutRepeats(entries.flatMap((entry) => entry.outsideLinks)),
    files,
    manifestHash: lazy(() => {
      const whole = entries.find((entry) => entry.files.length === files().length);
      return whole?.manifestHash ?? manifestHash(files());
    }),
  };
}

function union(lists: InputFile[][]): InputFile[] {
  const [longest = [], ...others] = lists.toSorted((a, b) => b.length - a.length);
  if (others.length === 0) return longest;
  const extra = new Map(others.flat().map((file) => [file.path, file]));
  for (const { path } of longest) extra.delete(path);
  if (extra.size === 0) return longest;
  return [...longest, ...extra.values()].sort((a, b) => byteOrder(a.path, b.path));
}
