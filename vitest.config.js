import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts"],
    // The work is done by the processes that tests start, and those often wait for the disk.
    maxWorkers: availableParallelism() + 1,
    // Tests wait on real processes, so the limit only guards against a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
