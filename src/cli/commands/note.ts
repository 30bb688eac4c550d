import { currentNote, setNote } from "../../project/note.ts";
import { renderNote } from "../../render/note.ts";
import { CheckpointError } from "../../support/errors.ts";
import { decodeText } from "../../support/text.ts";
import { defineCommand } from "../command.ts";
import { flag } from "../options.ts";

const MOST_INPUT_BYTES = 2 ** 16;

export const noteCommand = defineCommand({
  name: "note",
  words: "[text..]",
  summary: "Keep the goal and what remains, for whoever resumes",
  examples: [
    ['checkpoint note "Refunds work; rounding remains"', "Replace this branch's note"],
    ["checkpoint note - < plan.txt", "Take the note from standard input"],
    ["checkpoint note", "Read it"],
  ],
  options: { clear: flag("Remove this branch's note") },

  async execute({ words, options }, context) {
    if (options.clear && words.length > 0) {
      throw new CheckpointError("usage", "Give either a text or --clear, not both.");
    }
    const project = context.project();
    if (options.clear) {
      const report = await setNote(project, null);
      context.answer(report, (style) => renderNote(report, "cleared", style));
    } else if (words.length > 0) {
      const text = words.join(" ");
      const report = await setNote(project, text === "-" ? await standardInput() : text);
      context.answer(report, (style) => renderNote(report, "saved", style));
    } else {
      const report = await currentNote(project);
      context.answer(report, (style) => renderNote(report, "shown", style));
    }
    return 0;
  },
});

async function standardInput(): Promise<string> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of process.stdin) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length > MOST_INPUT_BYTES) {
      const message = "Standard input is too long for a note. Keep the goal and what remains.";
      throw new CheckpointError("usage", message);
    }
  }
  return decodeText(bytes);
}
