import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts"],
    // Tests wait on real processes, so the limit only guards against a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
