import { decodeText, encodingOf } from "../support/text.ts";

/** `text` in the encoding of `original`, with its byte order mark if it has one. */
export function encodeLike(original: Uint8Array, text: string): Buffer {
  const encoding = encodingOf(original);
  const whole = new TextDecoder(encoding, { ignoreBOM: true }).decode(original);
  const marked = (/^\uFEFF*/.exec(whole)?.[0] ?? "") + text;
  if (encoding === "utf-8") return Buffer.from(marked);
  const littleEndian = Buffer.from(marked, "utf16le");
  return encoding === "utf-16le" ? littleEndian : littleEndian.swap16();
}

/**
 * Where, in the decoded text, the first bytes stand that are no text in the file's encoding.
 * Decoding puts U+FFFD in their place, which would give a command or a path another meaning.
 */
export function firstUndecodable(bytes: Uint8Array): number | undefined {
  const text = decodeText(bytes);
  if (!text.includes("\uFFFD")) return undefined;
  const encoded = encodeLike(bytes, text);
  if (encoded.equals(bytes)) return undefined;
  const byte = encoded.findIndex((value, index) => value !== bytes[index]);
  return decodeText(encoded.subarray(0, byte)).replace(/\uFFFD$/, "").length;
}
