import { append } from "../support/lists.ts";

export const MOST_ALTERNATIVES = 1024;

/**
 * Spells out each `{a,b}`. Braces without a comma are ordinary characters. It stops just past the
 * limit, which the registry refuses.
 */
export function expandBraces(pattern: string): string[] {
  if (!pattern.includes("{")) return [pattern];
  const expanded: string[] = [];
  const waiting = [pattern];
  for (let next = waiting.pop(); next !== undefined; next = waiting.pop()) {
    const alternatives = splitFirstGroup(next);
    if (alternatives) append(waiting, alternatives.slice(0, MOST_ALTERNATIVES + 1).reverse());
    else expanded.push(next);
    if (expanded.length + waiting.length > MOST_ALTERNATIVES) return [...expanded, ...waiting];
  }
  return expanded;
}

/** How many patterns `expandBraces` would give without its limit. It spells none of them out. */
export function alternativeCount(pattern: string): number {
  /** `closed` sums a group's finished alternatives, and `current` counts the one that is being read. */
  let group = { closed: 0, current: 1, product: 1 };
  const around: (typeof group)[] = [];
  for (const [character] of pattern.matchAll(/[{},]/g)) {
    if (character === "{") {
      around.push(group);
      group = { closed: 0, current: 1, product: 1 };
    } else if (character === "," && around.length > 0) {
      const { closed, current, product } = group;
      group = { closed: closed + current, current: 1, product: product * current };
    } else if (character === "}" && around.length > 0) {
      const count = group.closed + group.current;
      group = around.pop() ?? group;
      group.current *= count;
    }
  }
  // The commas of a group that is never closed are ordinary characters.
  return [...around, group].reduce((count, { current, product }) => count * current * product, 1);
}

function splitFirstGroup(pattern: string): string[] | undefined {
  // The braces and commas of all open groups, and where each group starts in that list.
  const openBorders: number[] = [];
  const groupStarts: number[] = [];
  let first: number[] | undefined;
  for (let index = 0; index < pattern.length; index++) {
    if (pattern[index] === "{") groupStarts.push(openBorders.length);
    if (groupStarts.length === 0) continue;
    if (pattern[index] === "{" || pattern[index] === ",") openBorders.push(index);
    if (pattern[index] !== "}") continue;
    const borders = openBorders.splice(groupStarts.pop() ?? 0);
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
