import { existsSync, lstatSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Registry } from "../registry/types.ts";
import { CheckpointError, causeOf } from "../support/errors.ts";
import { namesIn } from "../support/files.ts";
import { pathInside, realLocation } from "../support/paths.ts";
import { withoutRepeats } from "../support/text.ts";
import { folderOnDisk, type Source } from "./source.ts";

/** What a run may hold besides its log. */
const ALLOWANCE_BYTES = 256 * 2 ** 20;

/**
 * The evidence folders at `given`: itself, or one inside it as in a project, or either of those one
 * level down, where a download of several artifacts puts each in a folder of its own.
 */
export function sourcesIn(given: string, from: string, registry: Registry): Source[] {
  try {
    const top = realLocation(resolve(from, given));
    if (!statSync(top, { throwIfNoEntry: false })?.isDirectory()) {
      throw new CheckpointError(
        "usage",
        `--from ${given} is not a folder. If it is an archive, unpack it first.`,
      );
    }
    const places = evidenceFoldersIn(top, registry);
    if (places.length > 0) return places.map((place) => sourceAt(top, place, given, registry));
    const message = `--from ${given} holds no evidence: there is no runs folder in it, or one level down. Upload the whole ${registry.evidence} folder.`;
    throw new CheckpointError("usage", message);
  } catch (error) {
    if (error instanceof CheckpointError) throw error;
    throw new CheckpointError("usage", `Cannot read --from ${given}: ${causeOf(error)}.`);
  }
}

/** Relative to `top`. */
function evidenceFoldersIn(top: string, { evidence }: Registry): string[] {
  const parents = ["", ...namesIn(top).sort()];
  const names = ["", evidence, basename(evidence)];
  const places = parents.flatMap((parent) => names.map((name) => join(parent, name)));
  return withoutRepeats(places).filter((place) => existsSync(join(top, place, "runs")));
}

function sourceAt(top: string, place: string, given: string, { maxLogBytes }: Registry): Source {
  // To skip a linked folder could hide a failure, and to follow it could read anything.
  const refusingLinks = (...names: string[]): string => {
    const location = join(top, place, ...names);
    const isLink = lstatSync(location, { throwIfNoEntry: false })?.isSymbolicLink();
    const real = pathInside(top, realLocation(location));
    if (!isLink && real?.toLowerCase() === pathInside(top, location)?.toLowerCase())
      return location;
    const message = `${join(given, place, ...names)} leads through a symbolic link, so nothing was pulled. Put a copy in its place.`;
    throw new CheckpointError("foreign-data", message);
  };
  const tasks = namesIn(refusingLinks("runs")).filter((name) =>
    lstatSync(refusingLinks("runs", name)).isDirectory(),
  );
  return {
    label: join(given, place),
    runs: new Map(
      tasks.map((name) => [name.normalize(), folderOnDisk(refusingLinks("runs", name))]),
    ),
    notes: folderOnDisk(refusingLinks("notes")),
    mostRunBytes: maxLogBytes + ALLOWANCE_BYTES,
  };
}
