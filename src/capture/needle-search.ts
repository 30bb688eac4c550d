import { smallest } from "../support/lists.ts";

/**
 * Finds every occurrence of many needles at once, overlapping ones too. All output passes through
 * here, and a regular expression cost more than hashing and writing it. So each needle is known by
 * an anchor of four bytes, and only one pair of bytes in every three is looked up: wherever an
 * anchor lies, one of its three pairs begins at a multiple of three.
 */

export interface Hit<Needle> {
  readonly needle: Needle;
  readonly start: number;
}

const ANCHOR_BYTES = 4;
const STRIDE = 3;
const COMMON_PAIR = /(?=[a-z ]{2}|\d\d|(.)\1)/g;

export function createSearch<Needle extends { readonly bytes: Buffer }>(
  needles: readonly Needle[],
): (text: Buffer) => Hit<Needle>[] {
  const unanchored = needles.filter(({ bytes }) => bytes.length < ANCHOR_BYTES);
  const byAnchor = new Map<number, { needle: Needle; offset: number }[]>();
  const isPair = new Uint8Array(2 ** 16);
  const mayBeAnchor = new Uint8Array(2 ** 16);

  for (const needle of needles.filter(({ bytes }) => bytes.length >= ANCHOR_BYTES)) {
    const offset = rarestAnchor(needle.bytes);
    const anchor = needle.bytes.readInt32LE(offset);
    byAnchor.set(anchor, [...(byAnchor.get(anchor) ?? []), { needle, offset }]);
    mayBeAnchor[fold(anchor)] = 1;
    for (let pair = 0; pair < STRIDE; pair++) isPair[needle.bytes.readUInt16LE(offset + pair)] = 1;
  }

  return (text) => {
    const hits = unanchored.flatMap((needle) => findEach(text, needle));
    for (const position of possibleAnchors(text, isPair, mayBeAnchor)) {
      for (const { needle, offset } of byAnchor.get(text.readInt32LE(position)) ?? []) {
        const start = position - offset;
        if (commonLength(text, start, needle.bytes) === needle.bytes.length) {
          hits.push({ needle, start });
        }
      }
    }
    return hits;
  };
}

/** How much of `needle` stands at `start`. Most tries fail early, and `compare` is slow to call. */
export function commonLength(text: Buffer, start: number, needle: Buffer): number {
  const limit = start < 0 ? 0 : Math.min(needle.length, text.length - start);
  let length = 0;
  while (length < limit && text[start + length] === needle[length]) length++;
  return length;
}

function possibleAnchors(text: Buffer, isPair: Uint8Array, mayBeAnchor: Uint8Array): number[] {
  const positions: number[] = [];
  const { length } = text;
  const view = new DataView(text.buffer, text.byteOffset, length);
  for (let pair = 0; pair + 2 <= length; pair += STRIDE) {
    // Four look-ups a turn run nearly three times as fast as one.
    while (
      pair + 5 * STRIDE <= length &&
      isPair[view.getUint16(pair, true)] === 0 &&
      isPair[view.getUint16(pair + STRIDE, true)] === 0 &&
      isPair[view.getUint16(pair + 2 * STRIDE, true)] === 0 &&
      isPair[view.getUint16(pair + 3 * STRIDE, true)] === 0
    ) {
      pair += 4 * STRIDE;
    }
    if (isPair[view.getUint16(pair, true)] === 0) continue;
    const last = Math.min(pair, length - ANCHOR_BYTES);
    for (let position = Math.max(0, pair - 2); position <= last; position++) {
      if (mayBeAnchor[fold(view.getInt32(position, true))] === 1) positions.push(position);
    }
  }
  return positions;
}

/** The offset whose pairs look least like a word or a number: "b_pa" in "github_pat_". */
function rarestAnchor(needle: Buffer): number {
  const text = needle.toString("latin1", 0, 64);
  const commonPairs = Array.from(
    { length: text.length - ANCHOR_BYTES + 1 },
    (_, offset) => text.slice(offset, offset + ANCHOR_BYTES).match(COMMON_PAIR)?.length ?? 0,
  );
  return commonPairs.indexOf(smallest(commonPairs));
}

/** Hashes four bytes into two. */
function fold(anchor: number): number {
  return Math.imul(anchor, 0x9e3779b1) >>> 16;
}

function findEach<Needle extends { readonly bytes: Buffer }>(
  text: Buffer,
  needle: Needle,
): Hit<Needle>[] {
  const hits: Hit<Needle>[] = [];
  let start = text.indexOf(needle.bytes);
  for (; start >= 0; start = text.indexOf(needle.bytes, start + 1)) hits.push({ needle, start });
  return hits;
}
