import { posix } from "node:path";
import { remembered } from "../../support/memo.ts";
import { type DiskPath, pathInside } from "../../support/paths.ts";
import { sourceOfMirroredBytecode } from "./mirrored-bytecode.ts";

/** A name that the run has changed, or that lies above one. */
interface Name {
  /** Where its contents were when the run began; null if the run made them; unset to inherit. */
  origin?: string | null;
  below: Map<string, Name>;
}

/** What a run did in the project. Paths are relative to the root, and spelled as on disk. */
export interface Accesses {
  /** Files and links, under the names that they had when the run began. */
  read: Set<string>;
  /** Read only after the run had put them there. */
  made: Set<string>;
  /** The folders in or below which anything was written, moved or removed. */
  changedFolders: Set<string>;
  /** Tested for existence or permission, if that was traced. */
  tested: Set<string>;
  /** Asked for their size, date or type, if that was traced. */
  statted: Set<string>;
  /** Folders that were opened; "." for the root. */
  listed: Set<string>;
}

/** Follows contents through renames and overwrites. It is given real, absolute locations. */
export class AccessTracker {
  readonly accesses: Accesses = {
    read: new Set(),
    made: new Set(),
    changedFolders: new Set(),
    tested: new Set(),
    statted: new Set(),
    listed: new Set(),
  };
  readonly #root: DiskPath;
  readonly #top: Name = { origin: "", below: new Map() };

  constructor(root: DiskPath) {
    this.#root = root;
  }

  read(location: DiskPath): void {
    const source = sourceOfMirroredBytecode(this.#root, location);
    if (source) this.read(source);
    const path = pathInside(this.#root, location);
    if (!path) return;
    const origin = this.#originOf(path);
    if (origin === null) this.accesses.made.add(path);
    else this.accesses.read.add(origin);
  }

  /** A look at a name that reads none of its contents. */
  probe(how: "tested" | "statted" | "listed", location: DiskPath): void {
    const path = pathInside(this.#root, location);
    if (path !== undefined && this.#originOf(path) !== null) this.accesses[how].add(path || ".");
  }

  /** A write that may leave old contents, which a later read would still depend on. */
  write(location: DiskPath): void {
    const path = pathInside(this.#root, location);
    if (path) this.#markChanged(path);
  }

  /** A write or removal that leaves nothing of the old contents. */
  replace(location: DiskPath): void {
    this.#put(location, { origin: null, below: new Map() });
  }

  link(from: string, to: string): void {
    // What leaves the project cannot be followed, and may be read there.
    if (!pathInside(this.#root, to)) this.read(from);
    this.#put(to, this.#contentsOf(from));
  }

  move(from: string, to: string): void {
    if (from === to) return;
    this.link(from, to);
    this.replace(from);
  }

  exchange(one: string, other: string): void {
    const displaced = this.#contentsOf(other);
    this.link(one, other);
    this.#put(one, displaced);
  }

  #originOf(path: string): string | null {
    let name: Name | undefined = this.#top;
    let origin: string | null = "";
    for (const part of path.split("/")) {
      name = name?.below.get(part);
      if (name?.origin !== undefined) origin = name.origin;
      else if (origin !== null) origin = posix.join(origin, part);
    }
    return origin;
  }

  #contentsOf(location: DiskPath): Name {
    const path = pathInside(this.#root, location);
    if (!path) return { origin: null, below: new Map() };
    return { origin: this.#originOf(path), below: this.#nameAt(path).below };
  }

  #put(location: DiskPath, contents: Name): void {
    const path = pathInside(this.#root, location);
    if (!path) return;
    Object.assign(this.#nameAt(path), contents);
    this.#markChanged(path);
  }

  #nameAt(path: string): Name {
    let name = this.#top;
    for (const part of path.split("/")) {
      name = remembered(name.below, part, () => ({ below: new Map() }));
    }
    return name;
  }

  #markChanged(path: string): void {
    for (let folder = posix.dirname(path); folder !== "."; folder = posix.dirname(folder)) {
      this.accesses.changedFolders.add(folder);
    }
  }
}
