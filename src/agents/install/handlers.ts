import { findNodeAtLocation, type Node } from "jsonc-parser";
import { withoutEntry } from "../../registry/edit/remove.ts";
import { addItems, addProperties, endOf, nodeAt, spliced } from "../../registry/edit/splice.ts";
import type { Host } from "../hosts.ts";
import { isOurCommand } from "./launcher.ts";

// Each of these takes the text of valid settings, and leaves every other character in place.

/** One of our two hooks. `words` follow `checkpoint` in its command. */
export interface HookEntry {
  host: Host;
  event: string;
  words: string;
}

/** A handler that is there already gets the new command, and keeps what the user has tuned. */
export function withHandler(text: string, hook: HookEntry, command: string): string {
  const { host, event } = hook;
  const [ours, duplicate] = ourCommands(text, hook);
  if (duplicate) return withHandler(withoutCommand(text, duplicate, host), hook, command);
  if (ours?.value === command) return text;
  if (ours) return spliced(text, ours.offset, endOf(ours), JSON.stringify(command));

  const { timeout } = host;
  const entry =
    host.shape === "flat"
      ? { command, timeout }
      : { hooks: [{ type: "command", command, timeout }] };
  if (nodeAt(text, ["hooks", event])) return addItems(text, ["hooks", event], [entry]);
  if (nodeAt(text, ["hooks"])) return addProperties(text, ["hooks"], [[event, [entry]]]);
  return addProperties(text, [], [["hooks", { [event]: [entry] }]]);
}

export function withoutHandler(text: string, hook: HookEntry): string {
  const [ours] = ourCommands(text, hook);
  return ours ? withoutHandler(withoutCommand(text, ours, hook.host), hook) : text;
}

/** Whether the hook is there in a form that needs no `sh`. */
export function hasPortableHandler(text: string, hook: HookEntry): boolean {
  return ourCommands(text, hook).some(({ value }) => !value.startsWith("sh "));
}

function ourCommands(text: string, { host, event, words }: HookEntry): Node[] {
  const entries = nodeAt(text, ["hooks", event])?.children ?? [];
  const handlers =
    host.shape === "flat"
      ? entries
      : entries.flatMap((group) => findNodeAtLocation(group, ["hooks"])?.children ?? []);
  return handlers
    .flatMap((handler) => findNodeAtLocation(handler, ["command"]) ?? [])
    .filter(({ value }) => typeof value === "string" && isOurCommand(value, words));
}

/** Takes out the handler, and with it the lists and objects that held nothing else. */
function withoutCommand(text: string, command: Node, { shape }: Host): string {
  const handler = holderOf(command);
  const hasOwnGroup = shape === "nested" && isAlone(text, handler);
  let gone = hasOwnGroup ? holderOf(holderOf(handler)) : handler;
  while (isAlone(text, gone) && holderOf(gone).parent) gone = holderOf(gone);
  return withoutEntry(text, entryOf(gone));
}

/** Whether the list or object around a value holds nothing else, not even a comment. */
function isAlone(text: string, value: Node): boolean {
  const entry = entryOf(value);
  const holder = holderOf(value);
  const others = text.slice(holder.offset, entry.offset) + text.slice(endOf(entry), endOf(holder));
  return /^[\s,[\]{}]*$/.test(others) && holder.children?.length === 1;
}

/** The item or property that a value is. */
function entryOf(value: Node): Node {
  return value.parent?.type === "property" ? value.parent : value;
}

function holderOf(value: Node): Node {
  return entryOf(value).parent ?? value;
}
