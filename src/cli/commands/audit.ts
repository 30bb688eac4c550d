import { defineCommand } from "../command.ts";
import { duration, flag } from "../options.ts";

export const auditCommand = defineCommand({
  name: "audit",
  words: "<task>",
  summary: "Trace a check, and list the files that it reads but its inputs miss",
  examples: [
    ["checkpoint audit test", "Find what to add to the inputs of test (needs Linux and strace)"],
    ["checkpoint audit test --quiet --timeout 30m", "Allow for tracing being slower"],
  ],
  options: {
    timeout: duration("End the check after this long, whatever the registry says"),
    quiet: flag("Show only the end of a failing check's output", "q"),
  },

  async execute({ words: [task = ""], options }, context) {
    const { auditInTerminal } = await import("../audit-in-terminal.ts");
    return auditInTerminal(context, { task, timeoutMs: options.timeout, isQuiet: options.quiet });
  },
});
