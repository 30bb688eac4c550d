import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

// Tests that drive a real toolchain take seconds each, and are `npm run test:slow`.
const SLOW_TESTS = "tests/**/*.slow.test.ts";
const files = process.env.SLOW
  ? { include: [SLOW_TESTS] }
  : { include: ["tests/**/*.test.ts"], exclude: [SLOW_TESTS] };

export default defineConfig({
  test: {
    ...files,
    // The work is done by the processes that tests start, and those often wait for the disk.
    maxWorkers: availableParallelism() + 1,
    // No test mocks a module, and a new worker for each file would load them all again.
    isolate: false,
    // Tests wait on real processes, so the limit only guards against a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
