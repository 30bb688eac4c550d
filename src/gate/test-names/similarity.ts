/** From 0 to 1: the share of pairs of neighbouring letters that two titles have in common. */
export function similarity(a: string, b: string): number {
  const [ofA, ofB] = [letterPairs(a), letterPairs(b)];
  const shared = [...ofA].filter((pair) => ofB.has(pair)).length;
  return (2 * shared) / (ofA.size + ofB.size || 1);
}

/** Without the prefix that every Python or Go test has, which would make short names look alike. */
function letterPairs(title: string): Set<string> {
  const text = title.toLowerCase().replace(/^(test|should)[ _]?/, "");
  return new Set(Array.from({ length: text.length - 1 }, (_, at) => text.slice(at, at + 2)));
}
