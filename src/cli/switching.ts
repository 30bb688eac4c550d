import { CheckpointError } from "../support/errors.ts";
import type { Invocation } from "./command.ts";
import type { Context } from "./context.ts";
import { flag, text, type Values } from "./options.ts";

// What `enable` and `disable` share.

export const switchOptions = {
  guide: flag("Switch only the task's guide"),
  profile: text("NAME", "With --guide: whose guide (or set CHECKPOINT_PROFILE)"),
};

export async function moveSwitch(
  enabled: boolean,
  { words: [task = ""], options }: Invocation<Values<typeof switchOptions>>,
  context: Context,
): Promise<number> {
  if (options.profile !== undefined && !options.guide) {
    const message = "A task is switched for every profile at once. --profile goes with --guide.";
    throw new CheckpointError("usage", message);
  }
  const { switchGuide, switchTask } = await import("../init/switch.ts");
  const { renderSwitch } = await import("../render/setup.ts");
  const project = context.project();
  const report = options.guide
    ? await switchGuide(project, task, enabled, { profile: context.profile(options.profile) })
    : await switchTask(project, task, enabled);
  context.answer(report, () => renderSwitch(report));
  return 0;
}
