import { defineCommand } from "../command.ts";

export const removeCommand = defineCommand({
  name: "remove",
  words: "<task>",
  summary: "Retire a check, so that init does not register it again",
  examples: [["checkpoint remove e2e", "Take e2e out of the registry and its profiles"]],
  options: {},

  async execute({ words: [name = ""] }, context) {
    const { removeTask } = await import("../../init/remove.ts");
    const { renderRemove } = await import("../../render/setup.ts");
    const report = await removeTask(context.project(), name);
    context.answer(report, () => renderRemove(report));
    return 0;
  },
});
