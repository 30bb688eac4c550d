import { posix } from "node:path";
import { type Command, commandsIn } from "../../shell/parse.ts";
import { roomForValuesIn } from "./allowance.ts";

const REFERENCE = /\$(?:(\w+)|\{(\w+)\})/g;
const NAMES_ROOT = /^(GITHUB_WORKSPACE|CI_PROJECT_DIR)$/;
/** Stands for the project's root until it is known which folder a command runs in. */
const ROOT = "\uE000";
/** A shell would only split such a value into words. */
const PLAIN_VALUE = /^[\w =.,:/+@-]{0,2000}$/;

/** The commands of one step, with the variables that CI's file gives a plain value filled in. */
export function commandsOfStep(
  script: string,
  start: string,
  known: Map<string, string>,
): Command[] {
  const assigned = new Set([...script.matchAll(/\b(\w+)\+?=/g)].map(([, name]) => name));
  const hasRoomFor = roomForValuesIn(script);
  const filled = script.replace(REFERENCE, (whole, bare?: string, braced?: string) => {
    const name = bare ?? braced ?? "";
    const value = assigned.has(name) ? undefined : known.get(name);
    if (NAMES_ROOT.test(name)) return ROOT;
    return value !== undefined && PLAIN_VALUE.test(value) && hasRoomFor(value) ? value : whole;
  });
  return commandsIn(filled, start).map((command) => {
    const folder = fromRoot(command.folder);
    const up = folder === "." ? "." : folder.replace(/[^/]+/g, "..");
    return { ...command, folder, words: command.words.map((word) => word.replaceAll(ROOT, up)) };
  });
}

function fromRoot(folder: string): string {
  const at = folder.lastIndexOf(ROOT);
  return at < 0 ? folder : posix.join(".", folder.slice(at + 1));
}
