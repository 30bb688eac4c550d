import { mkdirSync, readlinkSync, statSync, symlinkSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { isWindows } from "../../platform/index.ts";
import { type DiskPath, pathInside, realLocation } from "../../support/paths.ts";
import { decodeName, systemPath } from "../../support/raw-names.ts";

/** A folder of the original, and the folder that stands for it in the copy. */
export interface Move {
  from: DiskPath;
  to: DiskPath;
}

// A project at /app must leave /usr/src/app and /application alone, but not -I/app/include.
const PATH_START = String.raw`(?<=^|[\s"'=:;,(\[!]|file://|-[A-Z])`;
const PATH_END = String.raw`(?=$|[\s"':;,)\]/\\])`;

/** Turns the original's paths into the copy's. Earlier moves win over later ones. */
export class Relocation {
  readonly #moves: readonly Move[];
  readonly #spellings: Map<string, string>;
  readonly #pattern: RegExp;

  constructor(moves: readonly Move[]) {
    this.#moves = moves;
    // Python and JSON files write a Windows path with doubled backslashes.
    const doubled = (path: string): string => path.replaceAll("\\", "\\\\");
    this.#spellings = new Map(
      moves.flatMap(({ from, to }): [string, string][] => [
        [from, to],
        [doubled(from), doubled(to)],
      ]),
    );
    const escaped = [...this.#spellings.keys()].map((from) => from.replace(/[^\w/]/g, "\\$&"));
    this.#pattern = new RegExp(`${PATH_START}(?:${escaped.join("|")})${PATH_END}`, "g");
  }

  /** Undefined for a place that has no counterpart in the copy. */
  ofLocation(location: DiskPath): DiskPath | undefined {
    for (const { from, to } of this.#moves) {
      const path = pathInside(from, location);
      if (path !== undefined) return join(to, path);
    }
    return undefined;
  }

  inText(text: string): string {
    return text.replace(this.#pattern, (from) => this.#spellings.get(from) ?? from);
  }

  /** Makes a link at `at` that leads to the copy's counterpart of `destination`, or else to that itself. */
  link(destination: DiskPath, at: DiskPath): void {
    // The project may be spelled through another link, as /tmp is on macOS.
    const moved = this.ofLocation(destination) ?? this.ofLocation(realLocation(destination));
    const text = moved === undefined ? destination : relative(dirname(at), moved) || ".";
    mkdirSync(systemPath(dirname(at)), { recursive: true });
    const isFolder = isWindows && statSync(destination, { throwIfNoEntry: false })?.isDirectory();
    symlinkSync(systemPath(text), systemPath(at), isFolder ? "junction" : "file");
  }
}

export function textOfLink(location: DiskPath): string {
  return decodeName(readlinkSync(systemPath(location), "buffer"));
}

/** Where a link points, without following any further link. */
export function destinationOf(link: DiskPath): DiskPath {
  return resolve(dirname(link), textOfLink(link));
}
