import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { chunksOf, holdsExactly } from "../../src/support/pieces.ts";
import { temporaryFolder } from "../support/project.ts";

const CHUNK = 65_536;

test.each([[[0]], [[10, 0, 5]], [[CHUNK]], [[CHUNK - 1, 1, CHUNK]], [[7, 3 * CHUNK, 9]]])(
  "pieces of %j bytes are joined whole, and match only the same bytes",
  (sizes) => {
    const pieces = sizes.map((size, index) => Buffer.alloc(size, `piece ${index}`));
    const whole = Buffer.concat(pieces);
    const file = join(temporaryFolder(), "file");
    const matches = (bytes) => {
      writeFileSync(file, bytes);
      return holdsExactly(file, pieces);
    };

    const copies = Array.from(chunksOf(pieces), (chunk) => Buffer.from(chunk));
    expect(Buffer.concat(copies).equals(whole)).toBe(true);
    expect(holdsExactly(file, pieces)).toBe(false);
    expect(matches(whole)).toBe(true);
    expect(matches(Buffer.concat([whole, Buffer.from("!")]))).toBe(false);
    if (whole.length === 0) return;
    expect(matches(whole.subarray(0, -1))).toBe(false);
    expect(matches(Buffer.concat([whole.subarray(0, -1), Buffer.from("!")]))).toBe(false);
  },
);
