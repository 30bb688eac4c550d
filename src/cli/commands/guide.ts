import { defineCommand } from "../command.ts";
import { guideProfileOption } from "../options.ts";

export const guideCommand = defineCommand({
  name: "guide",
  words: "[task]",
  summary: "List the guides, or read when and why to run one task",
  examples: [
    ["checkpoint guide", "See which tasks have a guide"],
    ["checkpoint guide test", "Read checks/test.md"],
    ["checkpoint guide test --profile release", "Prefer checks/release/test.md"],
  ],
  options: { profile: guideProfileOption },

  async execute({ words: [task], options }, context) {
    const { listGuides, readGuide } = await import("../../guides/guide.ts");
    const { renderGuide, renderGuideList } = await import("../../render/guide.ts");
    const project = context.project();
    const profile = context.profile(options.profile);
    const answer =
      task === undefined
        ? await listGuides(project, { profile })
        : await readGuide(project, task, { profile });
    if (!context.isJson) for (const warning of answer.warnings) context.warn(warning);
    context.answer(answer, (style) =>
      "guides" in answer ? renderGuideList(answer, style) : renderGuide(answer),
    );
    return 0;
  },
});
