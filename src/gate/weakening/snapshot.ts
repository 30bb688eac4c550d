import * as z from "zod";
import type { FileTree } from "../../inputs/tree.ts";
import { parseRegistry } from "../../registry/load.ts";
import type { Registry } from "../../registry/types.ts";
import { CheckpointError } from "../../support/errors.ts";
import { append } from "../../support/lists.ts";
import { ScriptFinder } from "./scripts.ts";

/** What the checks are at one moment. It survives `JSON.stringify`. */
export const snapshotSchema = z.object({
  /** The text of the registry; null where there is none. */
  registry: z.string().nullable(),
  scripts: z.array(
    z.object({ task: z.string(), file: z.string(), name: z.string(), text: z.string() }),
  ),
});

export type Snapshot = z.infer<typeof snapshotSchema>;

export async function takeSnapshot(
  registryText: string | null,
  tree: FileTree,
  root: string,
): Promise<Snapshot> {
  const snapshot: Snapshot = { registry: registryText, scripts: [] };
  const finder = new ScriptFinder(tree, root);
  for (const task of registryOf(snapshot)?.tasks.values() ?? []) {
    const scripts = await finder.scriptsOf(task);
    append(
      snapshot.scripts,
      scripts.map((script) => ({ task: task.name, ...script })),
    );
  }
  return snapshot;
}

/** Nothing if the snapshot has no registry, or a broken one. */
export function registryOf({ registry }: Snapshot): Registry | undefined {
  try {
    return registry === null ? undefined : parseRegistry(registry);
  } catch (error) {
    if (error instanceof CheckpointError) return undefined;
    throw error;
  }
}
