import { literalPattern, type Rerun } from "../rerun.ts";

export const CTEST_RERUN: Rerun = {
  runner: "ctest",
  program: /^ctest$/,
  args: ({ name }, args) => [...args, "-R", `^${literalPattern(name)}$`],
};
