/** `deps: [a, b]`, `task: a` or `task a`, or an item that is only a name, as under `deps`. */
const MAY_CALL_TASKS = /\b(deps|task)\b|^\s*-\s*["']?[\w:.-]+["']?\s*$/;

/**
 * The text of the tasks that this call of Task is seen to reach. It goes by indentation, since
 * loading a YAML parser would slow every run.
 */
export function tasksReachedBy(argv: readonly string[], taskfile: string): string[] {
  const section = taskfile.split(/\n(?=\S)/).find((block) => block.startsWith("tasks:")) ?? "";
  const indent = /\n( +)\S/.exec(section)?.[1] ?? "";
  const tasks = new Map<string, string>();
  for (const block of section.split(new RegExp(`\\n${indent}(?=\\S)`)).slice(1)) {
    const [header, name] = /^["']?([\w:.-]+)["']?:(?=\s|$)/.exec(block) ?? [];
    if (header && name) tasks.set(name, block.slice(header.length));
  }

  const named = argv.slice(1).filter((word) => tasks.has(word));
  const reached = new Set(named.length > 0 ? named : ["default"]);
  for (const name of reached) {
    const calls = (tasks.get(name) ?? "").split("\n").filter((line) => MAY_CALL_TASKS.test(line));
    for (const word of calls.join(" ").split(/[^\w:.-]+/)) if (tasks.has(word)) reached.add(word);
  }
  return [...reached].map((name) => tasks.get(name) ?? "");
}
