import { homedir } from "node:os";
import { loadRegistry } from "../registry/load.ts";
import { requireRoot } from "../registry/root.ts";
import { CheckpointError } from "../support/errors.ts";
import type { Command } from "./command.ts";
import { GLOBAL_OPTIONS, type OptionSet, spelled } from "./options.ts";
import { parseCommandLine } from "./parse.ts";

// Bash splits its words at colons, which task names hold, so the line is split again here.
const BASH = `_checkpoint() {
  local line=\${COMP_LINE:0:COMP_POINT} words suggestion
  read -ra words <<<"$line"
  [[ $line == *[[:space:]] ]] && words+=("")
  local current=\${words[\${#words[@]} - 1]}
  local kept=\${current%"$2"}
  COMPREPLY=()
  while IFS= read -r suggestion; do
    [[ $suggestion ]] && COMPREPLY+=("\${suggestion#"$kept"}")
  done <<<"$("\${1/#\\~/$HOME}" completion --suggest -- "\${words[@]:1}" 2>/dev/null)"
}
complete -o default -F _checkpoint checkpoint
`;

const ZSH = `#compdef checkpoint
_checkpoint() {
  local -a suggestions
  suggestions=(\${(f)"$(\${(Q)words[1]} completion --suggest -- "\${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
  if (( $#suggestions )); then compadd -a suggestions; else _files; fi
}
if [[ $funcstack[1] == _checkpoint ]]; then _checkpoint "$@"; else compdef _checkpoint checkpoint; fi
`;

export const SCRIPTS = new Map([
  ["bash", BASH],
  ["zsh", ZSH],
]);

/** What the last of `words` could become. With nothing, the shell offers file names. */
export function suggestionsFor(words: string[], commands: Command[]): string[] {
  const current = words.at(-1) ?? "";
  return choicesAfter(words.slice(0, -1), current, commands).filter((word) =>
    word.startsWith(current),
  );
}

function choicesAfter(before: string[], current: string, commands: Command[]): string[] {
  if (before.includes("--")) return [];
  const { command } = parseCommandLine(before, commands);
  const options: OptionSet = { ...command?.options, ...GLOBAL_OPTIONS };

  const pending = optionAwaitingValue(before.at(-1) ?? "", options);
  if (pending === "profile") return namesIn("profiles", before);
  if (pending === "needs") return namesIn("tasks", before);
  if (pending !== undefined) return [];

  if (current.startsWith("-")) return Object.keys(options).map(spelled);
  if (!command) return commands.map(({ name }) => name);
  const { name, words: pattern } = command;
  if (/[<[]task\b/.test(pattern)) {
    const named = before.slice(before.indexOf(name) + 1);
    return namesIn("tasks", before).filter((task) => !named.includes(task));
  }
  // The first list of alternatives, as in `[bash|zsh]`.
  return /\w+(\|\w+)+/.exec(pattern)?.[0].split("|") ?? [];
}

function optionAwaitingValue(word: string, options: OptionSet): string | undefined {
  const found = Object.entries(options).find(
    ([name, { declaration }]) =>
      declaration.valueCount === 1 && [spelled(name), `-${declaration.alias}`].includes(word),
  );
  return found?.[0];
}

/** A missing or broken registry is no reason to print an error into the line being typed. */
function namesIn(section: "tasks" | "profiles", words: string[]): string[] {
  const folder = words.includes("-C") ? words[words.indexOf("-C") + 1] : undefined;
  try {
    const root = requireRoot((folder ?? ".").replace(/^~(?=\/|$)/, homedir()));
    return [...loadRegistry(root)[section].keys()];
  } catch (error) {
    if (error instanceof CheckpointError) return [];
    throw error;
  }
}
