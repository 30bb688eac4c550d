import { defineCommand } from "../command.ts";
import { flag } from "../options.ts";
import { unlessInterrupted } from "../signals.ts";

export const pushCommand = defineCommand({
  name: "push",
  words: "[remote]",
  summary: "Share runs and their logs with whoever can read a git remote",
  examples: [
    ["checkpoint push", "Send the runs of the files as they are, and the branch's note"],
    ["checkpoint push upstream --dry-run", "See what would go to another remote"],
  ],
  options: {
    "dry-run": flag("Say what would be sent, and send nothing"),
  },

  async execute({ words: [remote], options }, context) {
    const { push } = await import("../../sharing/push.ts");
    const { renderPush } = await import("../../render/sharing.ts");
    const result = await unlessInterrupted(() =>
      push(context.project(), {
        remote,
        dryRun: options["dry-run"],
        onProgress: context.progress.showHashing,
      }),
    );
    context.answer(result, (style) => renderPush(result, style));
    return 0;
  },
});
