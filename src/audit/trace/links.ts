import { lstatSync } from "node:fs";
import { posix } from "node:path";
import { linkText } from "../../inputs/resolve.ts";
import type { DiskPath } from "../../support/paths.ts";
import { systemPath } from "../../support/raw-names.ts";

const MOST_LINKS = 40;

export interface Route {
  destination: string;
  /** The real location of each link on the way. */
  links: string[];
}

/** Follows absolute paths as the kernel did for the check, a moment earlier. */
export class Links {
  /** A link that the run made may be gone again by the time that we look. */
  readonly #madeByRun = new Map<string, string>();

  made(location: DiskPath, target: string): void {
    this.#madeByRun.set(location, target);
  }

  gone(location: DiskPath): void {
    this.#madeByRun.delete(location);
  }

  follow(location: DiskPath): Route {
    const links: string[] = [];
    let remaining = location.split("/");
    let destination = "/";
    for (let name = remaining.shift(); name !== undefined; name = remaining.shift()) {
      const next = posix.join(destination, name);
      const target = links.length < MOST_LINKS ? this.#targetOf(next) : undefined;
      if (target === undefined) {
        destination = next;
        continue;
      }
      links.push(next);
      if (posix.isAbsolute(target)) destination = "/";
      remaining = [...target.split("/"), ...remaining];
    }
    return { destination, links };
  }

  /** For calls that act on a link itself. */
  followToLastName(location: DiskPath): Route {
    const { destination, links } = this.follow(posix.dirname(location));
    return { destination: posix.join(destination, posix.basename(location)), links };
  }

  #targetOf(location: DiskPath): string | undefined {
    // /proc/self would lead to our own descriptors.
    if (location.startsWith("/proc/")) return undefined;
    const known = this.#madeByRun.get(location);
    if (known !== undefined) return known;
    try {
      const stats = lstatSync(systemPath(location), { throwIfNoEntry: false });
      return stats?.isSymbolicLink() ? linkText({ location }) : undefined;
    } catch {
      return undefined;
    }
  }
}
