import { defineCommand } from "../command.ts";
import { profileOption } from "../options.ts";
import { catchingSignals, exitCodeForSignal } from "../signals.ts";

export const mcpCommand = defineCommand({
  name: "mcp",
  words: "",
  summary: "Serve the checks to a coding agent over MCP, on stdio",
  examples: [
    ["checkpoint mcp", "Serve the project around the working folder"],
    ["checkpoint mcp -C ~/code/shop --profile quick", "Serve another, demanding one profile"],
  ],
  options: { profile: profileOption },

  async execute({ options }, context) {
    const { serve } = await import("../../agents/mcp/server.ts");
    return catchingSignals(async (interruption) => {
      await serve({
        ...interruption,
        folder: context.folder,
        env: context.env,
        profile: context.profile(options.profile),
        onError: (error) => context.warn(error.message),
      });
      return interruption.signal.aborted ? exitCodeForSignal(interruption.signal.reason) : 0;
    });
  },
});
