import { markedBy } from "../discovery/generated-paths.ts";
import type { GeneratedPath, Program } from "../discovery/types.ts";

export const CARGO_TARGET: GeneratedPath = {
  pattern: "target/",
  isGenerated: markedBy(/(CACHEDIR\.TAG|\.rustc_info\.json)$/),
};

/** Through `--cfg` or another target, each can compile tests away. */
export const CARGO_ENV = [
  "RUSTFLAGS",
  "RUSTDOCFLAGS",
  "CARGO_BUILD_RUSTFLAGS",
  "CARGO_ENCODED_RUSTFLAGS",
  "CARGO_BUILD_TARGET",
];

export const RUST_PROGRAMS: Program[] = [
  { command: /\bcargo\b/, env: CARGO_ENV, generated: [CARGO_TARGET] },
];
