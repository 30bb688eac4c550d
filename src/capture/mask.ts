import { SHAPES, type Shape, type Span } from "./secret-shapes.ts";

export interface Masker {
  /** Returns what is safe to show so far. Only bytes that may be part of a secret are held back. */
  push(chunk: Buffer): Buffer;
  end(): Buffer;
}

/** Stands for each unbroken run of secret bytes. */
export const MASK = "***";

/** A secret, or what may become one, recognised by the text at `start`. */
interface Finding extends Span {
  readonly start: number;
  readonly isDecided: boolean;
}

/** A text to look for: a secret value, or the prefix of a shape. */
interface Needle {
  readonly text: string;
  readonly shape?: Shape;
}

const PREFIXES = SHAPES.flatMap((shape) => shape.prefixes.map((text) => ({ text, shape })));
const LONGEST_PREFIX = Math.max(...PREFIXES.map(({ text }) => text.length));

/**
 * Masks `secrets` and well-known tokens and keys in a stream. Which bytes are secret depends on the
 * stream alone, never on how it is cut. Text is held as latin1, one character a byte, so that
 * everything else passes through exactly.
 */
export function createMasker(secrets: readonly string[]): Masker {
  const values = secrets.filter(Boolean).map((secret) => Buffer.from(secret).toString("latin1"));
  const findAll = createFinder([...values.map((text) => ({ text })), ...PREFIXES]);
  /** The end of the stream so far, to be searched again; its first `shown` bytes are dealt with. */
  let kept = "";
  let shown = 0;
  let isInsideMask = false;

  function render(text: string, findings: readonly Finding[], until: number): Buffer {
    let output = "";
    let position = shown;
    const showUntil = (end: number): void => {
      if (end <= position) return;
      output += text.slice(position, end);
      isInsideMask = false;
    };
    for (const { from, to } of findings.toSorted((a, b) => a.from - b.from)) {
      if (from >= until || to <= position || position >= until) continue;
      showUntil(from);
      if (!isInsideMask) output += MASK;
      isInsideMask = true;
      position = to;
    }
    showUntil(until);
    return Buffer.from(output, "latin1");
  }

  function advance(chunk: Buffer, isLast: boolean): Buffer {
    const text = kept + chunk.toString("latin1");
    const findings = findAll(text, isLast);
    if (!isLast) findings.push(...values.flatMap((value) => findBeginning(text, value) ?? []));

    let until = text.length;
    for (const { isDecided, from } of findings) if (!isDecided) until = Math.min(until, from);
    until = Math.max(until, shown);

    const decided = findings.filter(({ isDecided }) => isDecided);
    let output: Buffer;
    if (decided.length === 0 && shown === kept.length && until > shown) {
      output = chunk.subarray(0, until - shown);
      isInsideMask = false;
    } else {
      output = render(text, decided, until);
    }

    let keepFrom = Math.max(0, Math.min(until, text.length - LONGEST_PREFIX));
    for (const { start, to } of findings) if (to >= until) keepFrom = Math.min(keepFrom, start);
    kept = text.slice(keepFrom);
    shown = until - keepFrom;
    return output;
  }

  return { push: (chunk) => advance(chunk, false), end: () => advance(Buffer.alloc(0), true) };
}

export function maskText(text: string, secrets: readonly string[]): string {
  const masker = createMasker(secrets);
  return Buffer.concat([masker.push(Buffer.from(text)), masker.end()]).toString();
}

function createFinder(needles: readonly Needle[]): (text: string, isLast: boolean) => Finding[] {
  const heads = needles.map(({ text }) => text.slice(0, 8).replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  const anyHead = new RegExp([...new Set(heads)].join("|"), "g");
  return (text, isLast) => {
    const findings: Finding[] = [];
    for (let match = anyHead.exec(text); match; match = anyHead.exec(text)) {
      for (const needle of needles) {
        const finding = findAt(text, match.index, needle, isLast);
        if (finding) findings.push(finding);
      }
      // Secrets may overlap.
      anyHead.lastIndex = match.index + 1;
    }
    return findings;
  };
}

function findAt(text: string, start: number, needle: Needle, isLast: boolean): Finding | undefined {
  if (!text.startsWith(needle.text, start)) return undefined;
  const end = start + needle.text.length;
  if (!needle.shape) return { start, from: start, to: end, isDecided: true };

  const rest = text.slice(end, end + needle.shape.reach);
  const span = needle.shape.find(rest, isLast || rest.length === needle.shape.reach);
  if (span === "undecided") return { start, from: end, to: text.length, isDecided: false };
  return span && { start, from: end + span.from, to: end + span.to, isDecided: true };
}

/** The longest end of `text` that the next chunk could complete into `value`. */
function findBeginning(text: string, value: string): Finding | undefined {
  const first = value.charAt(0);
  let start = text.indexOf(first, text.length - value.length + 1);
  while (start >= 0 && !value.startsWith(text.slice(start))) start = text.indexOf(first, start + 1);
  return start < 0 ? undefined : { start, from: start, to: text.length, isDecided: false };
}
