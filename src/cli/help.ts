import type { Style } from "../render/style.ts";
import { asLines, padded, wrapped } from "../render/text.ts";
import { largest } from "../support/lists.ts";
import type { Command } from "./command.ts";
import { COMMAND_GROUPS } from "./commands/index.ts";
import { GLOBAL_OPTIONS, type OptionSet } from "./options.ts";

const WIDEST_PAGE = 100;

export function generalHelp(style: Style): string {
  const groups = Object.entries(COMMAND_GROUPS).map(([title, commands]) =>
    block(
      title,
      commands.map(({ name, summary }) => [name.padEnd(10), summary]),
      style,
    ),
  );
  return asLines([
    "Runs a project's checks and records what it saw, so that anyone can tell which",
    "passes still hold.",
    "",
    `${style.bold("Usage:")} checkpoint <command> [options]`,
    ...groups.flat(),
    ...block("Options", flagRows(GLOBAL_OPTIONS), style),
    "",
    "In a new project, start with: checkpoint init && checkpoint run",
    "Each command has its own --help, with examples.",
  ]);
}

export function commandHelp(
  { name, words, summary, options, examples }: Command,
  style: Style,
): string {
  const [before, after] = words.split(/ (?=-- )/);
  return asLines([
    `${summary}.`,
    "",
    `${style.bold("Usage:")} ${["checkpoint", name, before, "[options]", after].filter(Boolean).join(" ")}`,
    ...block("Options", flagRows({ ...options, ...GLOBAL_OPTIONS }), style),
    "",
    style.bold("Examples:"),
    ...examples.flatMap(([command, purpose]) => [style.dim(`  # ${purpose}`), `  ${command}`]),
  ]);
}

function flagRows(options: OptionSet): [string, string][] {
  return Object.entries(options).map(([name, { declaration, placeholder }]) => {
    const short = declaration.alias ? `-${declaration.alias}, ` : "    ";
    const flag = name.length === 1 ? `-${name}` : `${short}--${name}`;
    return [placeholder ? `${flag} ${placeholder}` : flag, declaration.describe];
  });
}

function block(title: string, rows: [string, string][], style: Style): string[] {
  const termWidth = largest(rows.map(([term]) => term.length)) + 2;
  const room = Math.max(24, Math.min(style.columns, WIDEST_PAGE) - termWidth - 2);
  const lines = rows.flatMap(([term, meaning]) =>
    wrapped(meaning, room).map(
      (line, index) => `  ${padded(index === 0 ? term : "", termWidth)}${line}`,
    ),
  );
  return ["", style.bold(`${title}:`), ...lines];
}
