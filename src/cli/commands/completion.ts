import { basename } from "node:path";
import { CheckpointError } from "../../support/errors.ts";
import { type Command, defineCommand } from "../command.ts";
import { flag } from "../options.ts";

/** It is one of the commands that it completes, so it asks for them when it runs. */
export const completionCommand = (commands: () => Command[]): Command =>
  defineCommand({
    name: "completion",
    words: "[bash|zsh]",
    summary: "Print a script that completes commands, flags and task names",
    examples: [
      ['eval "$(checkpoint completion bash)"', "In ~/.bashrc"],
      ['eval "$(checkpoint completion zsh)"', "In ~/.zshrc, after compinit"],
    ],
    options: { suggest: flag("Complete the last of the words after --, as the scripts do") },
    takesRest: true,

    async execute({ words: [named], rest, options }, context) {
      const { SCRIPTS, suggestionsFor } = await import("../completion.ts");
      const unused = options.suggest ? named : rest[0];
      if (unused !== undefined) {
        context.warn(`"${unused}" is ignored. Give a shell, or --suggest and words after --.`);
      }
      if (options.suggest) {
        const suggestions = suggestionsFor(rest, commands());
        context.answer({ version: 1, ok: true, suggestions }, () =>
          suggestions.map((word) => `${word}\n`).join(""),
        );
        return 0;
      }
      const shell = named ?? basename(context.env.SHELL ?? "");
      const script = SCRIPTS.get(shell);
      if (script === undefined) {
        throw new CheckpointError("usage", "Name bash or zsh, as in: checkpoint completion bash");
      }
      context.answer({ version: 1, ok: true, shell, script }, () => script);
      return 0;
    },
  });
