import { guidePath, guidePaths, readGuideOf } from "../guides/files.ts";
import { withGuideEnabled } from "../guides/front-matter.ts";
import { noGuide } from "../guides/guide.ts";
import { editFile, editRegistry, withEditLock } from "../project/edit-file.ts";
import type { Project } from "../project/project.ts";
import { withTaskEnabled } from "../registry/edit/changes.ts";
import { encodeLike, firstUndecodable } from "../registry/encoding.ts";
import { parseRegistry } from "../registry/load.ts";
import { profileNamed, taskNamed } from "../registry/select.ts";
import { REGISTRY_PATH } from "../registry/types.ts";
import { decodeText } from "../support/text.ts";

/** What `enable` and `disable` answer. */
export interface SwitchReport {
  version: 1;
  ok: true;
  root: string;
  executed: false;
  task: string;
  switch: "execution" | "guide";
  /** The file that holds the switch. */
  path: string;
  enabled: boolean;
  /** False if the switch already stood so. */
  changed: boolean;
  /** Whether the registry requires the task. */
  required: boolean;
}

export async function switchTask(
  project: Project,
  task: string,
  enabled: boolean,
): Promise<SwitchReport> {
  const { root } = project;
  const { name } = taskNamed(project.registry, task);
  const changed = await withEditLock(root, () =>
    editRegistry(root, async (text = "") => {
      const changes = taskNamed(parseRegistry(text), name).enabled !== enabled;
      const contents = changes ? withTaskEnabled(text, name, enabled) : undefined;
      return { contents, result: changes };
    }),
  );
  return reportOn(project, name, { switch: "execution", path: REGISTRY_PATH, enabled, changed });
}

/** Switches the profile's own guide if it has one, and otherwise the general guide. */
export async function switchGuide(
  project: Project,
  task: string,
  enabled: boolean,
  { profile }: { profile?: string | undefined } = {},
): Promise<SwitchReport> {
  const { root, registry } = project;
  const { name } = taskNamed(registry, task);
  if (profile !== undefined) profileNamed(registry, profile);
  const files = await Promise.all(
    guidePaths(name, profile).map((candidate) => readGuideOf(root, candidate, name)),
  );
  const path = files.find(({ kind }) => kind !== "absent")?.path ?? guidePath(name);

  const changed = await withEditLock(root, async () => {
    const guide = await readGuideOf(root, path, name);
    if (guide.kind !== "valid") throw noGuide(name, guide, profile);
    if (guide.frontMatter.enabled === enabled) return false;
    return editFile(root, path, async (bytes) => {
      if (!bytes) throw noGuide(name, undefined, profile);
      return { contents: await switched(bytes, enabled), result: true };
    });
  });
  return reportOn(project, name, { switch: "guide", path, enabled, changed });
}

async function switched(bytes: Buffer, enabled: boolean): Promise<Buffer> {
  if (firstUndecodable(bytes) === undefined) {
    return encodeLike(bytes, await withGuideEnabled(decodeText(bytes), enabled));
  }
  // Some legacy encoding. Latin-1 carries any byte there and back.
  return Buffer.from(await withGuideEnabled(bytes.toString("latin1"), enabled), "latin1");
}

function reportOn(
  { root, registry }: Project,
  task: string,
  change: Pick<SwitchReport, "switch" | "path" | "enabled" | "changed">,
): SwitchReport {
  const { required } = taskNamed(registry, task);
  return { version: 1, ok: true, root, executed: false, task, ...change, required };
}
