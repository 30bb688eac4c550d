import { literalPattern, type Rerun } from "../rerun.ts";

const BUILD_FLAG = /^--?(race|short|tags|mod|ldflags)(=|$)/;

export const GO_RERUN: Rerun = {
  runner: "go",
  program: /^go$/,
  subcommand: "test",
  usual: ["go", "test"],
  args({ name, file: packageName }, args) {
    // Go splits the pattern at its slashes, and matches a part against each level of subtests.
    const pattern = name.split("/").map((part) => `^${literalPattern(part)}$`);
    const flags = args.filter((word, at) => BUILD_FLAG.test(word) || args[at - 1] === "-tags");
    return [...flags, "-run", pattern.join("/"), packageName || "./..."];
  },
};
