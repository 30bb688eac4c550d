import { sha256 } from "./digest.ts";

const WINDOWS_DEVICE = /^(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³])(\.|$)/i;
// Leaves room for our suffixes within the 255 bytes that file systems allow.
const MOST_BYTES = 200;

/** The spelling of a task, profile or branch name that every file system accepts. */
export function fileNameFor(name: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: Windows forbids them
  let escaped = name.replace(/[<>:"/\\|?*%\x00-\x1f]|[. ]$/g, percentEncode);
  if (WINDOWS_DEVICE.test(escaped)) escaped = escaped.replace(/^./, percentEncode);
  if (Buffer.byteLength(escaped) <= MOST_BYTES) return escaped;
  return `${[...escaped].slice(0, 40).join("")}~${sha256(name).slice(0, 16)}`;
}

/** Undoes `fileNameFor`, unless that had to shorten the name. */
export function nameOfFile(fileName: string): string {
  return fileName.replace(/%([0-7][0-9A-F])/g, (_, hex: string) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
}

function percentEncode(character: string): string {
  return `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
}

/** Equal for names that a file system may take for one and the same. */
export function caseFolded(name: string): string {
  return name.normalize().toUpperCase().toLowerCase();
}
