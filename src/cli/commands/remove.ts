import { defineCommand } from "../command.ts";

export const removeCommand = defineCommand({
  name: "remove",
  words: "<task..>",
  summary: "Retire a check, so that init does not register it again",
  examples: [
    ["checkpoint remove e2e", "Take e2e out of the registry and its profiles"],
    ["checkpoint remove build e2e", "Take out both, though e2e needs build"],
  ],
  options: {},

  async execute({ words: names }, context) {
    const { removeTasks } = await import("../../init/remove.ts");
    const { renderRemove } = await import("../../render/setup.ts");
    const project = context.project();
    const tasks = await removeTasks(project, names);
    const details = names.length === 1 ? tasks[0] : { tasks };
    const report = { version: 1, ok: true, root: project.root, executed: false, ...details };
    context.answer(report, () => renderRemove(tasks));
    return 0;
  },
});
