export const MOST_ALTERNATIVES = 1024;

/**
 * Spells out each `{a,b}`. Braces without a comma are ordinary characters. It stops just past the
 * limit, which the registry refuses.
 */
export function expandBraces(pattern: string): string[] {
  const expanded: string[] = [];
  const waiting = [pattern];
  for (let next = waiting.pop(); next !== undefined; next = waiting.pop()) {
    const alternatives = splitFirstGroup(next);
    if (alternatives) waiting.push(...alternatives.slice(0, MOST_ALTERNATIVES + 1).reverse());
    else expanded.push(next);
    if (expanded.length + waiting.length > MOST_ALTERNATIVES) return [...expanded, ...waiting];
  }
  return expanded;
}

function splitFirstGroup(pattern: string): string[] | undefined {
  const openGroups: number[][] = [];
  let first: number[] | undefined;
  for (let index = 0; index < pattern.length; index++) {
    if (pattern[index] === "{") openGroups.push([index]);
    if (pattern[index] === ",") openGroups.at(-1)?.push(index);
    if (pattern[index] !== "}") continue;
    const borders = openGroups.pop() ?? [];
    // Of nested groups the outer one closes last, and must be split first.
    const startsEarlier = !first || Number(borders[0]) < Number(first[0]);
    if (borders.length > 1 && startsEarlier) first = [...borders, index];
  }
  if (!first) return undefined;
  const before = pattern.slice(0, first[0]);
  const after = pattern.slice(Number(first.at(-1)) + 1);
  return first
    .slice(0, -1)
    .map((border, at) => before + pattern.slice(border + 1, first[at + 1]) + after);
}
