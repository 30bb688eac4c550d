import { HOOK_KINDS, HOST_NAMES } from "../../agents/hosts.ts";
import { CheckpointError, messageOf } from "../../support/errors.ts";
import { defineCommand } from "../command.ts";
import { flag, list, profileOption, text } from "../options.ts";

const FORMS =
  `Use: hook install|uninstall <${HOST_NAMES.join("|")}|git>, ` +
  `or hook <${HOST_NAMES.join("|")}> <start|stop>.`;

export const hookCommand = defineCommand({
  name: "hook",
  words: "<install|uninstall|host> <host|start|stop>",
  summary: "Put the verdict before a coding agent, or before a git push",
  examples: [
    ["checkpoint hook install claude", "Set it up for Claude Code (or codex, gemini, cursor)"],
    ["checkpoint hook install codex --scope src --dry-run", "See what would be written"],
    ["checkpoint hook install git --branch main", "Verify main before it is pushed"],
    ["checkpoint hook claude stop < event.json", "Answer an event, as the host asks it to"],
  ],
  options: {
    profile: profileOption,
    base: text("REF", "Agents: also compare the work with this revision, as verify does"),
    scope: list("GLOB", "Agents: a change outside this glob shuts the gate (repeatable)"),
    portable: flag("Agents: install commands that also work on Windows, as is the default there"),
    branch: list("GLOB", "git: verify only the branches that match this glob (repeatable)"),
    global: flag("git: allow installing into a hooks folder that serves all repositories"),
    "dry-run": flag("Show what install or uninstall would do"),
  },

  async execute({ words: [first, second = ""], options }, context) {
    const { profile, base, scope, branch } = options;
    const refuseAllBut = (...allowed: string[]): void => {
      const isGiven = (value: unknown): boolean => [value].flat().some(Boolean);
      for (const [name, value] of Object.entries(options)) {
        if (!isGiven(value) || allowed.includes(name)) continue;
        throw new CheckpointError("usage", `hook ${first} ${second} takes no --${name}.`);
      }
    };

    const target = second === "git" ? second : HOST_NAMES.find((name) => name === second);
    if ((first === "install" || first === "uninstall") && target) {
      if (first === "uninstall") refuseAllBut("dry-run");
      else if (target === "git") refuseAllBut("dry-run", "global", "profile", "branch");
      else refuseAllBut("dry-run", "portable", "profile", "base", "scope");
      const { installInTerminal } = await import("../hook/install.ts");
      const { "dry-run": isDryRun, global: isGlobal } = options;
      const isRemoval = first === "uninstall";
      return installInTerminal(context, target, { ...options, isRemoval, isDryRun, isGlobal });
    }

    if (first === "git" && second === "pre-push") {
      refuseAllBut("profile", "branch");
      const { verifyPush } = await import("../hook/pre-push.ts");
      return verifyPush(context, { profile: context.profile(profile), branches: branch });
    }

    const host = HOST_NAMES.find((name) => name === first);
    const kind = HOOK_KINDS.find((name) => name === second);
    if (!host || !kind)
      throw new CheckpointError("usage", `There is no "hook ${first} ${second}". ${FORMS}`);
    refuseAllBut("profile", "base", "scope");
    const { answerHost } = await import("../hook/answer-host.ts");
    return answerHost(context, host, kind, { profile: context.profile(profile), base, scope });
  },

  // Several hosts take exit 2 as "keep working", and would call a mistyped hook for ever.
  async recover(error, args, context) {
    const host = HOST_NAMES.find((name) => args.includes(name));
    const kind = HOOK_KINDS.find((name) => args.includes(name));
    const isForPerson = args.some((word) => word === "install" || word === "uninstall");
    if (isForPerson || args.includes("pre-push") || args.length === 0) return undefined;
    const { answerHost, refuseUnknownCaller } = await import("../hook/answer-host.ts");
    const mistake = messageOf(error);
    if (host && kind) return answerHost(context, host, kind, { mistake });
    return refuseUnknownCaller(context, mistake);
  },
});
