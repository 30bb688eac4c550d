import { renameSync, writeFileSync } from "node:fs";
import * as z from "zod";
import type {
  EcosystemEnvironment,
  InstallContents,
  InstalledPackage,
} from "../ecosystems/environment-types.ts";
import { settlesAt } from "../inputs/stamp.ts";
import type { PackageVersions } from "../store/environment.ts";
import { hasLocalFolder } from "../store/evidence-folder.ts";
import type { Layout } from "../store/layout.ts";
import { conforms } from "../store/record.ts";
import { sha256 } from "../support/digest.ts";
import { readJsonIfIntact } from "../support/files.ts";
import { remembered } from "../support/memo.ts";
import { statAt } from "../support/optional-files.ts";
import type { DiskPath } from "../support/paths.ts";

const MOST_CACHED = 50;

const summarySchema = z.object({
  location: z.string(),
  digest: z.string(),
  count: z.number(),
  /** The files and folders that were read, joined by NUL, and the digest of their stamps. */
  watched: z.string(),
  stamps: z.string(),
});

type Summary = z.infer<typeof summarySchema>;

/** Digests of installs. Each holds as long as the files that it was made from are not written. */
export class InstallCache {
  readonly #layout: Layout;
  readonly #summaries = new Map<DiskPath, Summary>();
  readonly #contents = new Map<DiskPath, InstallContents>();

  /** As with input files, `run` and `verify` believe only what they have read themselves. */
  constructor(layout: Layout, trustsSaved: boolean) {
    this.#layout = layout;
    for (const summary of trustsSaved ? this.#saved() : []) {
      this.#summaries.set(summary.location, summary);
    }
  }

  summaryOf(ecosystem: EcosystemEnvironment, location: DiskPath): Summary {
    const known = this.#summaries.get(location);
    if (known && stampsOf(known.watched.split("\0")).digest === known.stamps) return known;

    const readAt = Date.now();
    this.#contents.delete(location);
    const { packages, watched } = this.contentsOf(ecosystem, location);
    const stamps = stampsOf(watched);
    const lines = packages.map(({ name, version, detail = "" }) => `${name} ${version} ${detail}`);
    const summary = {
      location,
      digest: sha256(lines.sort().join("\n")),
      count: packages.filter(({ version }) => version !== "").length,
      watched: watched.join("\0"),
      stamps: stamps.digest,
    };
    if (stamps.settledAt <= readAt) this.#keep(summary);
    return summary;
  }

  /** As of the last `summaryOf`. */
  contentsOf(ecosystem: EcosystemEnvironment, location: DiskPath): InstallContents {
    const read = () =>
      ecosystem.readInstall?.(location) ?? { packages: [], written: [], watched: [] };
    return remembered(this.#contents, location, read);
  }

  #keep(summary: Summary): void {
    this.#summaries.set(summary.location, summary);
    if (!hasLocalFolder(this.#layout)) return;
    const saved = this.#saved();
    if (saved.some(({ stamps, digest }) => stamps === summary.stamps && digest === summary.digest))
      return;
    const others = saved.filter(({ location }) => location !== summary.location);
    const draft = `${this.#layout.installCache}.${process.pid}`;
    try {
      writeFileSync(draft, JSON.stringify([...others, summary].slice(-MOST_CACHED)), {
        flag: "wx",
      });
      renameSync(draft, this.#layout.installCache);
    } catch {
      // In a read-only checkout, `status` only takes longer.
    }
  }

  #saved(): Summary[] {
    const saved = readJsonIfIntact(this.#layout.installCache);
    return conforms(z.array(summarySchema), saved) ? saved : [];
  }
}

export function versionsOf(packages: readonly InstalledPackage[]): PackageVersions {
  const byName = new Map<string, Set<string>>();
  for (const { name, version } of packages) {
    if (version !== "") byName.set(name, (byName.get(name) ?? new Set<string>()).add(version));
  }
  return Object.fromEntries([...byName].map(([name, all]) => [name, [...all].sort().join(", ")]));
}

function stampsOf(locations: readonly DiskPath[]): { digest: string; settledAt: number } {
  const numbers: number[] = [];
  let settledAt = 0;
  for (const location of locations) {
    const stats = statAt(location);
    numbers.push(stats?.size ?? -1, stats?.mtimeMs ?? 0, stats?.ctimeMs ?? 0, stats?.ino ?? 0);
    if (stats) settledAt = Math.max(settledAt, settlesAt(stats));
  }
  return { digest: sha256(new Uint8Array(Float64Array.from(numbers).buffer)), settledAt };
}
