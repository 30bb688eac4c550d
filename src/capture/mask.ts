import { commonLength, createSearch, type Hit } from "./needle-search.ts";
import { SHAPES, type Shape, type Span } from "./secret-shapes.ts";

export interface Masker {
  /** Returns what is safe to show so far. Only bytes that may be part of a secret are held back. */
  push(chunk: Buffer): Buffer;
  end(): Buffer;
}

/** Stands for each unbroken run of secret bytes. */
export const MASK = "***";

/** A secret value, or the prefix of a shape. */
interface Needle {
  readonly bytes: Buffer;
  readonly shape?: Shape;
}

/** A secret, or what more output may turn into one. Its needle is at `start`. */
interface Match extends Span {
  readonly start: number;
  readonly isDecided: boolean;
}

interface Search {
  readonly needles: readonly Needle[];
  readonly search: (text: Buffer) => Hit<Needle>[];
}

const MASK_BYTES = Buffer.from(MASK);
const NOTHING = Buffer.alloc(0);

/** Setting up a search takes a millisecond, and every text of a run is masked for the same secrets. */
let lastSearch: (Search & { key: string }) | undefined;

function searchFor(secrets: readonly string[]): Search {
  const key = secrets.join("\0");
  if (lastSearch?.key === key) return lastSearch;
  const values = secrets.filter(Boolean).map((secret) => ({ bytes: Buffer.from(secret) }));
  const prefixes = SHAPES.flatMap((shape) =>
    shape.prefixes.map((prefix) => ({ bytes: Buffer.from(prefix), shape })),
  );
  const needles: Needle[] = [...values, ...prefixes];
  lastSearch = { key, needles, search: createSearch(needles) };
  return lastSearch;
}

/**
 * Masks `secrets` and well-known tokens and keys in a stream, and passes all other bytes through.
 * Which bytes are secret depends on the stream alone, never on how it is cut into chunks.
 */
export function createMasker(secrets: readonly string[]): Masker {
  const { needles, search } = searchFor(secrets);

  /** The end of the stream so far, to be searched again. Its first `shown` bytes are dealt with. */
  let kept = NOTHING;
  let shown = 0;
  let isInsideMask = false;

  function advance(chunk: Buffer, isLast: boolean): Buffer {
    const text = kept.length > 0 ? Buffer.concat([kept, chunk]) : chunk;
    const matches = [
      ...search(text).flatMap((hit) => matchAt(text, hit, isLast) ?? []),
      ...(isLast ? [] : needles.flatMap((needle) => findCutOff(text, needle) ?? [])),
    ];

    let until = text.length;
    for (const { isDecided, from } of matches) if (!isDecided) until = Math.min(until, from);
    const output = render(text, matches, until);

    let keepFrom = until;
    for (const { start, to } of matches) if (to >= until) keepFrom = Math.min(keepFrom, start);
    kept = Buffer.from(text.subarray(keepFrom));
    shown = until - keepFrom;
    return output;
  }

  function render(text: Buffer, matches: readonly Match[], until: number): Buffer {
    const parts: Buffer[] = [];
    let position = shown;
    const showUpTo = (end: number): void => {
      if (end <= position) return;
      parts.push(text.subarray(position, end));
      isInsideMask = false;
    };
    for (const { isDecided, from, to } of matches.toSorted((a, b) => a.from - b.from)) {
      if (!isDecided || from >= until || to <= position) continue;
      showUpTo(from);
      if (!isInsideMask) parts.push(MASK_BYTES);
      isInsideMask = true;
      position = to;
    }
    showUpTo(until);
    return parts.length > 1 ? Buffer.concat(parts) : (parts[0] ?? NOTHING);
  }

  return { push: (chunk) => advance(chunk, false), end: () => advance(NOTHING, true) };
}

export function maskText(text: string, secrets: readonly string[]): string {
  const masker = createMasker(secrets);
  return Buffer.concat([masker.push(Buffer.from(text)), masker.end()]).toString();
}

function matchAt(text: Buffer, hit: Hit<Needle>, isLast: boolean): Match | undefined {
  const { start } = hit;
  const { bytes, shape } = hit.needle;
  const end = start + bytes.length;
  if (!shape) return { start, from: start, to: end, isDecided: true };

  // In latin1 every byte is one character, so offsets carry over.
  const rest = text.toString("latin1", end, end + shape.reach);
  const span = shape.find(rest, isLast || rest.length === shape.reach);
  if (span === "undecided") return { start, from: end, to: text.length, isDecided: false };
  return span && { start, from: end + span.from, to: end + span.to, isDecided: true };
}

/** The longest end of `text` that the next chunk could complete into `needle`. */
function findCutOff(text: Buffer, { bytes, shape }: Needle): Match | undefined {
  const { length } = text;
  for (let start = Math.max(0, length - bytes.length + 1); start < length; start++) {
    if (start + commonLength(text, start, bytes) < length) continue;
    // A prefix is no secret: it is remembered, but not held back.
    return { start, from: shape ? length : start, to: length, isDecided: false };
  }
  return undefined;
}
