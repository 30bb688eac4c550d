import { defineCommand } from "../command.ts";
import { moveSwitch, switchOptions } from "../switching.ts";

export const disableCommand = defineCommand({
  name: "disable",
  words: "<task>",
  summary: "Keep a task from running, or hide its guide",
  examples: [
    ["checkpoint disable e2e", "Keep e2e from running; if it is required, verify then fails"],
    ["checkpoint disable e2e --guide", "Switch only its guide off"],
  ],
  options: switchOptions,
  execute: (invocation, context) => moveSwitch(false, invocation, context),
});
