import { defineCommand } from "../command.ts";
import { flag } from "../options.ts";

export const repairCommand = defineCommand({
  name: "repair",
  words: "",
  summary: "Rebuild the state file and the latest logs from history",
  examples: [
    ["checkpoint repair", "Mend a damaged or conflict-marked state.json"],
    ["checkpoint repair --unlock", "Clear the locks of a container that is gone"],
  ],
  options: {
    unlock: flag("Also clear locks whose owner cannot be seen from here"),
  },

  async execute({ options }, context) {
    const { repair } = await import("../../history/repair.ts");
    const { renderRepair } = await import("../../render/repair.ts");
    const result = await repair(context.project(), options);
    context.answer(result, () => renderRepair(result));
    return 0;
  },
});
