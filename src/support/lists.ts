// A spread call such as `list.push(...items)` overflows the stack at about 120,000 items.

export function append<T>(list: T[], items: Iterable<T>): void {
  for (const item of items) list.push(item);
}

export function largest(numbers: readonly number[], least = 0): number {
  return numbers.reduce((a, b) => Math.max(a, b), least);
}

export function smallest(numbers: readonly number[]): number {
  return numbers.reduce((a, b) => Math.min(a, b), Infinity);
}

/** The starts and all that they lead to, each once. */
export function reachable<T>(starts: T[], next: (item: T) => T[]): T[] {
  const seen = new Set(starts);
  for (const item of seen) for (const other of next(item)) seen.add(other);
  return [...seen];
}
