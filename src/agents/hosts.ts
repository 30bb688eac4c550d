export const HOST_NAMES = ["claude", "codex", "gemini", "cursor"] as const;
export type HostName = (typeof HOST_NAMES)[number];

export const HOOK_KINDS = ["start", "stop"] as const;
export type HookKind = (typeof HOOK_KINDS)[number];

/** A hook's answer, before it is encoded in a host's protocol. */
export type Answer =
  | { kind: "silent" }
  /** Facts for the agent, as a conversation starts. */
  | { kind: "brief"; text: string }
  /** Sends the agent back to work. */
  | { kind: "block"; text: string }
  /** Lets the agent stop, and tells the user. */
  | { kind: "notice"; text: string }
  /** Lets the agent stop, and leaves a line in the host's log. */
  | { kind: "log"; text: string };

export interface Host {
  /** Relative to the project's root. */
  settingsPath: string;
  events: Record<HookKind, string>;
  /** `nested` puts handlers in groups, and `flat` lists them directly. */
  shape: "nested" | "flat";
  /** A handler's time limit, in the host's unit. */
  timeout: number;
  /** What the user must still do before an installed hook runs. */
  activation: string;
  brief(text: string): object;
  block(text: string): object;
  /** Absent where a hook cannot speak to the user. */
  notice?(text: string): object;
}

const TIMEOUT_SECONDS = 120;

const nested = {
  events: { start: "SessionStart", stop: "Stop" },
  shape: "nested",
  timeout: TIMEOUT_SECONDS,
  brief: (additionalContext: string) => ({
    hookSpecificOutput: { hookEventName: "SessionStart", additionalContext },
  }),
  block: (reason: string) => ({ decision: "block", reason }),
  notice: (systemMessage: string) => ({ systemMessage }),
} as const;

export const HOSTS: Record<HostName, Host> = {
  claude: {
    ...nested,
    settingsPath: ".claude/settings.json",
    activation: "Claude Code runs them in a trusted folder, from the next conversation on.",
  },
  codex: {
    ...nested,
    settingsPath: ".codex/hooks.json",
    activation: "Codex skips them until each user approves them in /hooks.",
  },
  gemini: {
    ...nested,
    settingsPath: ".gemini/settings.json",
    events: { start: "SessionStart", stop: "AfterAgent" },
    timeout: TIMEOUT_SECONDS * 1000,
    activation: "Gemini CLI runs them in a trusted folder, from the next conversation on.",
    block: (reason) => ({ decision: "deny", reason }),
  },
  cursor: {
    settingsPath: ".cursor/hooks.json",
    events: { start: "sessionStart", stop: "stop" },
    shape: "flat",
    timeout: TIMEOUT_SECONDS,
    activation: "Cursor runs them in a trusted workspace.",
    brief: (text) => ({ additional_context: text }),
    block: (text) => ({ followup_message: text }),
  },
};

/** One JSON object for stdout, and for stderr what the host's protocol has no place for. */
export function replyOf(host: Host, answer: Answer): { json: object; stderr?: string } {
  if (answer.kind === "silent") return { json: {} };
  const json = answer.kind === "log" ? undefined : host[answer.kind]?.(answer.text);
  return json ? { json } : { json: {}, stderr: answer.text };
}
