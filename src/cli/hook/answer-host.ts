import { answerHook } from "../../agents/hooks/answer.ts";
import type { GateOptions } from "../../agents/hooks/root.ts";
import { HOSTS, type HookKind, type HostName, replyOf } from "../../agents/hosts.ts";
import { renderJson } from "../../render/json.ts";
import { renderUnjudged } from "../../render/stop-message.ts";
import type { Context } from "../context.ts";
import { readStandardInput } from "./standard-input.ts";

/** The verdict is in the reply. Any exit code but 0 would mean something else to the host. */
export async function answerHost(
  context: Context,
  host: HostName,
  kind: HookKind,
  options: GateOptions,
): Promise<number> {
  const { folder, env } = context;
  // A person who tries the hook in a terminal has no event to give.
  const input = process.stdin.isTTY ? Buffer.from("{}") : await readStandardInput();
  const answer = await answerHook({ host, kind, input, folder, env, options });
  const { json, stderr } = replyOf(HOSTS[host], answer);
  if (stderr !== undefined) context.stderr.line(stderr);
  context.stdout.write(renderJson(json, 0));
  return 0;
}

/** For an unknown host or event. Exit 1 is the one failure that no host retries. */
export function refuseUnknownCaller(context: Context, mistake: string): number {
  context.stderr.line(renderUnjudged(mistake));
  return 1;
}
