import { posix } from "node:path";
import { statAt } from "../../support/optional-files.ts";
import { named } from "../discovery/generated-paths.ts";
import type { Folder } from "../discovery/project-files.ts";
import type { Call, Facts, Program } from "../discovery/types.ts";

const LOCATION = / --cache-(?:location|file)[= ]([\w./@-]+)(?!\S)/;

/**
 * ESLint skips a file that is unchanged, even if what it imports has changed, or a plugin has.
 * Rules that use types or follow imports then miss a new fault.
 */
export const ESLINT_CACHE: Program = {
  command: /\beslint\b.* --cache(?!\S)/,
  facts: cacheFacts,
};

function cacheFacts({ command, folder }: Call): Facts {
  const location = LOCATION.exec(command.words.join(" "))?.[1] ?? ".eslintcache";
  // A folder may be shared with other tools, so only ESLint's own files are taken from it.
  const cache = isFile(location, folder) ? location : posix.join(location, ".cache_*");
  return { generated: named(cache), rebuild: { remove: [cache] } };
}

/** A name such as `tmp` that is absent now may be a folder with other files by the time of a run. */
function isFile(location: string, folder: Folder): boolean {
  if (location.endsWith("/")) return false;
  return statAt(folder.location(location))?.isFile() ?? /lint|cache/i.test(location);
}
