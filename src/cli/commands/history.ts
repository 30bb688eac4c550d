import { defineCommand } from "../command.ts";
import { wholeNumber } from "../options.ts";

const SHOWN_TO_PEOPLE = 30;

export const historyCommand = defineCommand({
  name: "history",
  words: "[task]",
  summary: "List earlier runs and refused requests, newest first",
  examples: [
    ["checkpoint history", "See what was asked for and what ran"],
    ["checkpoint history test --limit 5", "See the last five runs of test"],
  ],
  options: {
    limit: wholeNumber(`List this many (default ${SHOWN_TO_PEOPLE}; all in JSON)`, 1, "n"),
  },

  async execute({ words: [task], options }, context) {
    const { history } = await import("../../history/history.ts");
    const { renderHistory } = await import("../../render/history.ts");
    const all = history(context.project(), task);
    const entries = all.entries.slice(
      0,
      options.limit ?? (context.isJson ? undefined : SHOWN_TO_PEOPLE),
    );
    context.answer({ ...all, entries }, (style) =>
      renderHistory(entries, all.entries.length, style),
    );
    return 0;
  },
});
