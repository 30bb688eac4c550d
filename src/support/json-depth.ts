/** Far beyond any record, and far below what overflows the stack of `JSON.stringify`. */
const DEEPEST_JSON = 64;

/** `JSON.parse` reads any depth, so check what comes from elsewhere before it is hashed or written. */
export function nestsTooDeeply(value: unknown, levels = DEEPEST_JSON): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((item) => nestsTooDeeply(item, levels - 1));
}
