import { join } from "node:path";
import * as z from "zod";
import { cacheFolder } from "../../support/cache-folder.ts";
import { readJsonIfIntact } from "../../support/files.ts";
import { withoutRepeats } from "../../support/text.ts";
import { fileNameOf, writeBounded } from "./bounded-folder.ts";

const MOST_ROOTS = 5;

/**
 * Adds `current` to the roots that the conversation has worked in, and returns the others. A `cd`
 * in the agent's shell moves the folder in the event, and edits that it left behind still count.
 */
export function earlierRoots(
  conversation: string,
  current: string[],
  env: NodeJS.ProcessEnv,
): string[] {
  const cache = cacheFolder(env);
  if (cache === undefined) return [];
  const folder = join(cache, "conversation-roots");
  const name = fileNameOf(conversation);
  const known = z.array(z.string()).safeParse(readJsonIfIntact(join(folder, name))).data ?? [];
  if (current.some((root) => !known.includes(root))) {
    const latest = withoutRepeats([...current, ...known]).slice(0, MOST_ROOTS);
    writeBounded(folder, name, JSON.stringify(latest));
  }
  return known.filter((root) => !current.includes(root));
}
