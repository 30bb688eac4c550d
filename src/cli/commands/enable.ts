import { defineCommand } from "../command.ts";
import { moveSwitch, switchOptions } from "../switching.ts";

export const enableCommand = defineCommand({
  name: "enable",
  words: "<task>",
  summary: "Let a task run again, or show its guide again",
  examples: [
    ["checkpoint enable e2e", "Let e2e run"],
    ["checkpoint enable e2e --guide", "Switch only its guide on"],
  ],
  options: switchOptions,
  execute: (invocation, context) => moveSwitch(true, invocation, context),
});
