import { statSync, truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "../support/project.ts";
import { watching } from "./listing.ts";

test("a file over 2 GiB is hashed whole, in a small heap", async () => {
  const p = project({ tasks: watching({ t: ["big"] }), files: { big: "" } });
  truncateSync(p.path("big"), 2 ** 31 + 1);
  expect(statSync(p.path("big")).size).toBe(2 ** 31 + 1);

  await p.ok("run", { env: { NODE_OPTIONS: "--max-old-space-size=64" } });

  // From: head -c 2147483649 /dev/zero | sha256sum
  expect(p.record("t").hashes.big).toBe(
    "b8030a8ab89280935633d8d991da3d9907c0f12e8b6fc3bfc515f4d440872b6e",
  );
});
