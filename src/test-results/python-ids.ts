import { NESTING, type TestId } from "./test-list.ts";

/** From `tests.test_cart.Totals` and `test_empty`. Classes are told from modules by their capital. */
export function pythonTestId(dottedPath: string, test: string): TestId {
  const parts = dottedPath.split(".");
  const moduleEnd = parts.findLastIndex((part) => !/^_*\p{Lu}/u.test(part)) + 1 || 1;
  return {
    file: `${parts.slice(0, moduleEnd).join("/")}.py`,
    name: [...parts.slice(moduleEnd), test].filter(Boolean).join(NESTING),
  };
}
