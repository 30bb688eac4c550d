import { availableParallelism } from "node:os";
import { configDefaults, defineConfig } from "vitest/config";

// `npm test` has to end within four minutes on two cores, where each start of the CLI takes a fifth
// of a second or more. So whatever drives a toolchain, or takes many commands, is in `test:slow`.
const SLOW_TESTS = [
  "tests/**/*.slow.test.ts",
  "tests/{audit,ci,compatibility,fuzz,sharing,signing}/**/*.test.ts",
];

const project = (name, files) => ({ extends: true, test: { name, ...files } });

export default defineConfig({
  test: {
    projects: [
      project("quick", {
        include: ["tests/**/*.test.ts"],
        exclude: [...configDefaults.exclude, ...SLOW_TESTS],
      }),
      project("slow", { include: SLOW_TESTS }),
    ],
    // The work is done by the processes that tests start, and those often wait for the disk.
    maxWorkers: availableParallelism() + 1,
    // No test mocks a module, and a new worker for each file would load them all again.
    isolate: false,
    // Tests wait on real processes, so the limit only guards against a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
