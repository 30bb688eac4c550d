const OPENING = /<<-?[ \t]*(["']?)(\w+)\1/g;

/** Leaves `<<END` and drops its text. Without a closing line it is none, as in `$((1<<n))`. */
export function withoutHereDocuments(script: string): string {
  if (!script.includes("<<")) return script;
  const lines = script.split("\n");
  // Searching on from each opening took seven seconds over 30,000 that never close.
  const lastLineOf = new Map(lines.map((line, at) => [line.trim(), at]));
  const kept: string[] = [];
  let awaited: string | undefined;
  for (const [at, line] of lines.entries()) {
    if (awaited !== undefined) {
      if (line.trim() === awaited) awaited = undefined;
      continue;
    }
    const opens = (whole: string, _quote: string, word: string): string => {
      if (awaited !== undefined || (lastLineOf.get(word) ?? at) <= at) return whole;
      awaited = word;
      return `<<${word}`;
    };
    kept.push(line.replace(OPENING, opens));
  }
  return kept.join("\n");
}
