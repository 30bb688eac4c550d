import type { Command } from "../command.ts";
import { addCommand } from "./add.ts";
import { auditCommand } from "./audit.ts";
import { ciCommand } from "./ci.ts";
import { completionCommand } from "./completion.ts";
import { disableCommand } from "./disable.ts";
import { enableCommand } from "./enable.ts";
import { guideCommand } from "./guide.ts";
import { historyCommand } from "./history.ts";
import { hookCommand } from "./hook.ts";
import { initCommand } from "./init.ts";
import { inspectCommand } from "./inspect.ts";
import { logCommand } from "./log.ts";
import { mcpCommand } from "./mcp.ts";
import { noteCommand } from "./note.ts";
import { pullCommand } from "./pull.ts";
import { pushCommand } from "./push.ts";
import { removeCommand } from "./remove.ts";
import { repairCommand } from "./repair.ts";
import { reportCommand } from "./report.ts";
import { runCommand } from "./run.ts";
import { statusCommand } from "./status.ts";
import { verifyCommand } from "./verify.ts";

export const COMMAND_GROUPS: Record<string, Command[]> = {
  "Every day": [runCommand, statusCommand, verifyCommand, logCommand],

  "Set-up": [
    initCommand,
    addCommand,
    removeCommand,
    enableCommand,
    disableCommand,
    completionCommand(() => COMMANDS),
  ],

  "Looking closer": [historyCommand, inspectCommand, guideCommand, auditCommand],

  "Handoff and CI": [
    noteCommand,
    reportCommand,
    ciCommand,
    pushCommand,
    pullCommand,
    repairCommand,
  ],

  "Agents and git": [hookCommand, mcpCommand],
};

export const COMMANDS: Command[] = Object.values(COMMAND_GROUPS).flat();
