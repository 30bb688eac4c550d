/** Reads a text file as editors save it: UTF-8 or UTF-16, with or without a byte order mark. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes).replace(/^\uFEFF+/, "");
}

export function encodingOf(bytes: Uint8Array): "utf-8" | "utf-16le" | "utf-16be" {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return "utf-16be";
  return "utf-8";
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

/** "a", "a and b", "a, b, c and 4 more". */
export function listOf(items: readonly string[], most = 3, total = items.length): string {
  const shown = items.slice(0, most);
  const last = total > shown.length ? `${total - shown.length} more` : shown.pop();
  return shown.length > 0 ? `${shown.join(", ")} and ${last}` : (last ?? "");
}

export function shorten(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1).toWellFormed()}…` : text;
}

/** An argv as one would type it into a POSIX shell. For display: we never hand it to one. */
export function commandLine(argv: readonly string[]): string {
  return argv
    .map((word) => (needsNoQuotes(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`))
    .join(" ");
}

function needsNoQuotes(word: string): boolean {
  // A pattern with Unicode's classes takes milliseconds to compile, and few words need it.
  if (/^[ -~]*$/.test(word)) return /^[\w@%+=:,./-]+$/.test(word);
  return /^[\p{L}\p{M}\p{N}_@%+=:,./-]+$/u.test(word);
}

export function withoutRepeats<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}
