import { expect, test } from "vitest";
import { COMMANDS } from "../../src/cli/commands/index.ts";
import { commandHelp, generalHelp } from "../../src/cli/help.ts";
import { createStyle } from "../../src/render/style.ts";

const style = createStyle(false, 80);

test.each(COMMANDS)("the help of $name has examples, and fits 80 columns", (command) => {
  const lines = commandHelp(command, style).split("\n");

  expect(lines).toContain(`  ${command.examples[0][0]}`);
  expect(lines).toContainEqual(expect.stringMatching(/^ {2}-C DIR +Start in this folder$/));
  expect(lines.filter(({ length }) => length > 80)).toEqual([]);
  expect(generalHelp(style)).toContain(` ${command.summary}\n`);
});
