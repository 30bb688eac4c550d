import type { Naming } from "../naming.ts";

export const RUST_NAMING: Naming[] = [
  {
    command: /\bcargo\b.* test\b/,
    arrange: ({ text }) =>
      /\s(-q|--quiet)(\s|$)/.test(text) ? { advice: "Run cargo test without --quiet." } : {},
  },
];
