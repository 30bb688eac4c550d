import { rmSync } from "node:fs";
import { join } from "node:path";
import { guidePath, readGuideOf } from "../guides/files.ts";
import { isWrittenIn } from "../guides/template.ts";
import { editRegistry, withEditLock } from "../project/edit-file.ts";
import type { Project } from "../project/project.ts";
import { withTaskRemoved } from "../registry/edit/changes.ts";
import { parseRegistry } from "../registry/load.ts";
import { taskNamed } from "../registry/select.ts";
import { REGISTRY_PATH } from "../registry/types.ts";
import { CheckpointError } from "../support/errors.ts";
import { listOf, withoutRepeats } from "../support/text.ts";

export interface Removal {
  task: string;
  /** The profiles that listed it. */
  profiles: string[];
  /** A guide is kept if someone has written in it. */
  guide: { path: string; removed: boolean } | null;
}

/**
 * Takes the tasks out of the registry, all or none, and notes their commands so that `init` does
 * not bring them back.
 */
export function removeTasks({ root }: Project, names: string[]): Promise<Removal[]> {
  return withEditLock(root, async () => {
    const { registry, tasks } = await editRegistry(root, async (text = "") => {
      const registry = parseRegistry(text);
      const tasks = withoutRepeats(names.map((name) => taskNamed(registry, name)));
      const staying = [...registry.tasks.values()].filter((task) => !tasks.includes(task));
      for (const { name } of tasks) {
        const dependents = staying.flatMap((task) => (task.needs.includes(name) ? task.name : []));
        if (dependents.length > 0) throw stillNeeded(name, dependents);
      }
      return { contents: tasks.reduce(withTaskRemoved, text), result: { registry, tasks } };
    });

    const removals: Removal[] = [];
    for (const { name } of tasks) {
      const profiles = [...registry.profiles].flatMap(([profile, members]) =>
        members.includes(name) ? profile : [],
      );
      removals.push({ task: name, profiles, guide: await removeUneditedGuide(root, name) });
    }
    return removals;
  });
}

async function removeUneditedGuide(root: string, task: string): Promise<Removal["guide"]> {
  const path = guidePath(task);
  const file = await readGuideOf(root, path, task);
  const removed = file.kind === "valid" && !isWrittenIn(file.body, task);
  if (removed) rmSync(join(root, path));
  return file.kind === "absent" ? null : { path, removed };
}

function stillNeeded(task: string, dependents: string[]): CheckpointError {
  const [verb, them] = dependents.length === 1 ? ["needs", "that"] : ["need", "those"];
  return new CheckpointError(
    "task-needed",
    `Nothing was removed, because ${listOf(dependents)} ${verb} ${task}. Take it out of "needs" in ${REGISTRY_PATH}, ` +
      `or remove ${them} first: checkpoint remove ${dependents.join(" ")}`,
  );
}
