import { defineCommand } from "../command.ts";
import { list } from "../options.ts";
import { unlessInterrupted } from "../signals.ts";

export const pullCommand = defineCommand({
  name: "pull",
  words: "[remote]",
  summary: "Merge the runs and notes that were made elsewhere",
  examples: [
    ["checkpoint pull", "Take what others have pushed"],
    ["checkpoint pull --from ../artifacts", "Merge the evidence folders of CI jobs"],
  ],
  options: {
    from: list(
      "DIR",
      "Read this evidence folder, or folder of them, instead of a remote (repeatable)",
    ),
  },

  async execute({ words: [remote], options }, context) {
    const { pull } = await import("../../sharing/pull.ts");
    const { renderPull } = await import("../../render/sharing.ts");
    const result = await unlessInterrupted(() =>
      pull(context.project(), {
        remote,
        from: options.from,
        cwd: context.folder,
        onProgress: context.progress.showHashing,
      }),
    );
    context.answer(result, (style) => renderPull(result, style));
    return 0;
  },
});
