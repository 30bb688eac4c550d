import { rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { JsonDocument } from "../../registry/document.ts";
import { addProperties, nodeAt } from "../../registry/edit/splice.ts";
import { encodeLike, firstUndecodable } from "../../registry/encoding.ts";
import { writeDurably } from "../../store/durable.ts";
import { CheckpointError, causeOf } from "../../support/errors.ts";
import { namesIn, readIfPresent } from "../../support/files.ts";
import { type DiskPath, pathInside, realLocation } from "../../support/paths.ts";
import { decodeText } from "../../support/text.ts";
import { HOOK_KINDS, HOSTS, type HookKind, type Host, type HostName, replyOf } from "../hosts.ts";
import { hasPortableHandler, withHandler, withoutHandler } from "./handlers.ts";
import { launcherFor } from "./launcher.ts";
import { portableLauncherFor } from "./portable-launcher.ts";
import type { Installation, InstallRequest } from "./types.ts";

const MOST_BYTES = 4 * 2 ** 20;
const NOTHING_LEFT = /^\s*\{\s*("version"\s*:\s*1\s*)?\}\s*$/;
const MISSING = "checkpoint did not run, so the work is NOT verified. Install checkpoint-runner.";

/** Puts the start and stop hooks into a host's project settings, or takes them out. */
export async function installInSettings(
  root: DiskPath,
  name: HostName,
  { isRemoval, isDryRun, isPortable, flags }: InstallRequest,
): Promise<Installation> {
  const host = HOSTS[name];
  const path = join(root, host.settingsPath);
  const location = realLocation(path);
  const { bytes, text: old } = readSettings(root, location, host);

  const commands: string[] = [];
  let text = old;
  if (!isRemoval && host.shape === "flat" && !nodeAt(text, ["version"])) {
    text = addProperties(text, [], [["version", 1]]);
  }
  for (const hookKind of HOOK_KINDS) {
    const hook = { host, event: host.events[hookKind], words: `hook ${name} ${hookKind}` };
    if (isRemoval) {
      text = withoutHandler(text, hook);
      continue;
    }
    // The file is shared: installing again on Linux must not break it for whoever is on Windows.
    const form = isPortable || hasPortableHandler(text, hook) ? "portable" : "sh";
    const command = commandFor(name, hookKind, form, flags);
    text = withHandler(text, hook, command);
    commands.push(command);
  }

  const isChanged = text !== old;
  const isGone = isChanged ? NOTHING_LEFT.test(text) && location === path : !bytes;
  if (isChanged && !isDryRun) {
    if (isGone) removeWithEmptyFolder(location);
    else await writeDurably(location, bytes ? encodeLike(bytes, text) : text);
  }
  const change = isRemoval ? "removed" : "installed";
  return {
    version: 1,
    ok: true,
    root,
    host: name,
    path,
    shared: false,
    action: isChanged ? change : "unchanged",
    dryRun: isDryRun,
    commands,
    text: isGone ? null : text,
  };
}

function removeWithEmptyFolder(file: string): void {
  rmSync(file);
  if (namesIn(dirname(file)).length === 0) rmdirSync(dirname(file));
}

/** Where checkpoint is missing it still exits 0: Gemini CLI takes 127 as an order to try again. */
function commandFor(
  name: HostName,
  hookKind: HookKind,
  form: "sh" | "portable",
  flags: string[],
): string {
  const host = HOSTS[name];
  // Where the user cannot be told, the agent can.
  const kind = hookKind === "start" && !host.notice ? "brief" : "notice";
  const otherwise = replyOf(host, { kind, text: MISSING });
  const args = ["hook", name, hookKind, ...flags];
  // Claude Code's folder moves with the agent, into worktrees where nothing is installed.
  const alsoFrom = name === "claude" ? "CLAUDE_PROJECT_DIR" : undefined;
  if (form === "portable") return portableLauncherFor({ alsoFrom, otherwise, args });

  const { json, stderr } = otherwise;
  const reply = `echo ${JSON.stringify(JSON.stringify(json))}`;
  return launcherFor({
    searchFrom: alsoFrom ? ['"$(pwd)"', `"$${alsoFrom}"`] : ['"$(pwd)"'],
    otherwise: stderr === undefined ? reply : `{ echo "${stderr}" >&2; ${reply}; }`,
    args,
  });
}

function readSettings(
  root: DiskPath,
  location: DiskPath,
  host: Host,
): { bytes: Buffer | undefined; text: string } {
  try {
    if (pathInside(root, location) === undefined) throw new Error("it links out of the project");
    const bytes = readIfPresent(location, { mostBytes: MOST_BYTES });
    if (bytes && firstUndecodable(bytes) !== undefined) throw new Error("it is not UTF-8 text");
    const text = bytes ? decodeText(bytes) : "";
    if (text.trim() === "") return { bytes, text: "{}\n" };
    requireShape(text, host);
    return { bytes, text };
  } catch (error) {
    const message =
      error instanceof CheckpointError
        ? error.message
        : `Cannot edit ${host.settingsPath}: ${causeOf(error)}. Mend that, or add the hooks by hand.`;
    throw new CheckpointError("invalid-settings", message);
  }
}

function requireShape(text: string, { settingsPath, events }: Host): void {
  const document = new JsonDocument(settingsPath, text);
  for (const path of [[], ["hooks"], ["hooks", events.start], ["hooks", events.stop]]) {
    const [type, noun] = path.length < 2 ? ["object", "an object"] : ["array", "a list"];
    const node = nodeAt(text, path);
    if (!node || node.type === type) continue;
    const message = `${path.join(".") || "the settings"} must be ${noun}. Correct it.`;
    throw document.errorFor({ path, message });
  }
}
