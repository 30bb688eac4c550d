export interface Hit<Needle> {
  readonly needle: Needle;
  readonly start: number;
}

/** Needles are recognised by this many of their first bytes. */
const HEAD_BYTES = 4;
/** Wherever a head lies, one of its three byte pairs begins at a multiple of three. */
const STRIDE = HEAD_BYTES - 1;

/**
 * Finds every occurrence of many needles, overlapping ones too. All output passes through here, so
 * it looks up one pair of bytes in every three: a regular expression was ten times slower.
 */
export function createSearch<Needle extends { readonly bytes: Buffer }>(
  needles: readonly Needle[],
): (text: Buffer) => Hit<Needle>[] {
  const short = needles.filter(({ bytes }) => bytes.length < HEAD_BYTES);
  const byHead = new Map<number, Needle[]>();
  /** For each pair of bytes, a bit for each offset at which some head has it. */
  const offsetsOfPair = new Uint8Array(2 ** 16);
  /** Spares most look-ups in `byHead`. */
  const mayBeHead = new Uint8Array(2 ** 16);

  for (const needle of needles) {
    const { bytes } = needle;
    if (bytes.length < HEAD_BYTES) continue;
    const head = bytes.readInt32LE(0);
    byHead.set(head, [...(byHead.get(head) ?? []), needle]);
    mayBeHead[fold(head)] = 1;
    for (let offset = 0; offset < STRIDE; offset++) {
      const pair = bytes.readUInt16LE(offset);
      offsetsOfPair[pair] = (offsetsOfPair[pair] ?? 0) | (1 << offset);
    }
  }

  return (text) => {
    const hits = short.flatMap((needle) => findEach(text, needle));
    for (const start of candidates(text, offsetsOfPair, mayBeHead)) {
      for (const needle of byHead.get(text.readInt32LE(start)) ?? []) {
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
  const limit = Math.min(needle.length, text.length - start);
  let length = 0;
  while (length < limit && text[start + length] === needle[length]) length++;
  return length;
}

function candidates(text: Buffer, offsetsOfPair: Uint8Array, mayBeHead: Uint8Array): number[] {
  const starts: number[] = [];
  const { length } = text;
  const view = new DataView(text.buffer, text.byteOffset, length);
  for (let position = 0; position < length - 1; position += STRIDE) {
    let offsets = offsetsOfPair[view.getUint16(position, true)] ?? 0;
    for (let start = position; offsets !== 0; start--, offsets >>= 1) {
      const fits = (offsets & 1) === 1 && start >= 0 && start + HEAD_BYTES <= length;
      if (fits && mayBeHead[fold(view.getInt32(start, true))] === 1) starts.push(start);
    }
  }
  return starts;
}

/** Hashes four bytes into two. */
function fold(head: number): number {
  return Math.imul(head, 0x9e3779b1) >>> 16;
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
