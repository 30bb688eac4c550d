import { defineCommand } from "../command.ts";
import { duration, flag } from "../options.ts";

export const auditCommand = defineCommand({
  name: "audit",
  words: "<task>",
  summary: "Find the files that a check reads but its inputs miss",
  examples: [
    ["checkpoint audit test", "Find what to add to the inputs of test (needs Linux and strace)"],
    ["checkpoint audit test --quiet --timeout 30m", "Allow for tracing being slower"],
  ],
  options: {
    timeout: duration("Use this limit instead of the task's own"),
    quiet: flag("Show only the end of a failing check's output", "q"),
  },

  async execute({ words: [task = ""], options }, context) {
    const { auditInTerminal } = await import("../audit-in-terminal.ts");
    return auditInTerminal(context, { task, timeoutMs: options.timeout, isQuiet: options.quiet });
  },
});
