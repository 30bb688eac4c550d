import { isUtf8 } from "node:buffer";
import type { DiskPath } from "./paths.ts";

// File names are bytes, and need not be UTF-8. A stray byte travels through our strings as the
// lone surrogate U+DC00 + byte, which no valid name contains.
const STRAY_BYTE = 0xdc00;

export function decodeName(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  let name = "";
  for (let start = 0; start < bytes.length; ) {
    const length = [1, 2, 3, 4].find((size) => isUtf8(bytes.subarray(start, start + size)));
    name += length
      ? bytes.toString("utf8", start, start + length)
      : String.fromCharCode(STRAY_BYTE + bytes.readUInt8(start));
    start += length ?? 1;
  }
  return name;
}

export function encodeName(name: string): Buffer {
  if (name.isWellFormed()) return Buffer.from(name);
  const parts = [...name].map((character) =>
    character.isWellFormed()
      ? Buffer.from(character)
      : Buffer.of(character.charCodeAt(0) - STRAY_BYTE),
  );
  return Buffer.concat(parts);
}

/** What to hand to `node:fs`. */
export function systemPath(location: DiskPath): string | Buffer {
  return location.isWellFormed() ? location : encodeName(location);
}

const SURROGATE = /[\ud800-\udfff]/;

/** Orders names by their bytes. JavaScript's own order differs only around surrogates. */
export function byteOrder(a: string, b: string): number {
  if (SURROGATE.test(a) || SURROGATE.test(b)) return Buffer.compare(encodeName(a), encodeName(b));
  if (a === b) return 0;
  return a < b ? -1 : 1;
}
