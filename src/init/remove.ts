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
import { listOf } from "../support/text.ts";

export interface RemoveReport {
  version: 1;
  ok: true;
  root: string;
  executed: false;
  task: string;
  /** The profiles that listed it. */
  profiles: string[];
  /** A guide is kept if someone has written in it. */
  guide: { path: string; removed: boolean } | null;
}

/** Takes a task out of the registry, and notes its command so that `init` does not bring it back. */
export function removeTask({ root }: Project, name: string): Promise<RemoveReport> {
  return withEditLock(root, async () => {
    const { task, profiles } = await editRegistry(root, async (text = "") => {
      const registry = parseRegistry(text);
      const task = taskNamed(registry, name);
      const dependents = [...registry.tasks.values()].filter(({ needs }) =>
        needs.includes(task.name),
      );
      if (dependents.length > 0)
        throw stillNeeded(
          task.name,
          dependents.map((each) => each.name),
        );
      const profiles = [...registry.profiles].flatMap(([profile, members]) =>
        members.includes(task.name) ? profile : [],
      );
      return { contents: withTaskRemoved(text, task), result: { task: task.name, profiles } };
    });

    const path = guidePath(task);
    const file = await readGuideOf(root, path, task);
    const removed = file.kind === "valid" && !isWrittenIn(file.body, task);
    if (removed) rmSync(join(root, path));
    const guide = file.kind === "absent" ? null : { path, removed };
    return { version: 1, ok: true, root, executed: false, task, profiles, guide };
  });
}

function stillNeeded(task: string, dependents: string[]): CheckpointError {
  const [verb, them] = dependents.length === 1 ? ["needs", "that"] : ["need", "those"];
  return new CheckpointError(
    "task-needed",
    `${task} was not removed, because ${listOf(dependents)} ${verb} it. Take it out of "needs" in ${REGISTRY_PATH}, ` +
      `or remove ${them} first: checkpoint remove ${dependents[0]}`,
  );
}
