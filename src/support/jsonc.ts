import { parse } from "jsonc-parser";

/** As much of another tool's JSON with comments as can be read. */
export function parseLeniently(text: string): unknown {
  try {
    return parse(text, [], { allowTrailingComma: true });
  } catch (error) {
    // The parser recurses, so thousands of `[` overflow the stack.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
