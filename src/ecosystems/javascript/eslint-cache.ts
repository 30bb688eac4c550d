import { posix } from "node:path";
import { named } from "../discovery/generated-paths.ts";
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

function cacheFacts({ command }: Call): Facts {
  const location = LOCATION.exec(command.words.join(" "))?.[1] ?? ".eslintcache";
  // A folder may be shared with other tools, so only ESLint's own files are taken from it.
  const isOwnFile = !location.endsWith("/") && /eslint/i.test(posix.basename(location));
  const cache = isOwnFile ? location : posix.join(location, ".cache_*");
  return { generated: named(cache), rebuild: { remove: [cache] } };
}
