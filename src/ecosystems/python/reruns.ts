import { NESTING } from "../../test-results/test-list.ts";
import type { Rerun } from "../rerun.ts";

export const PYTHON_RERUNS: Rerun[] = [
  {
    runner: "pytest",
    program: /^pytest$/,
    usual: ["pytest"],
    args({ file, name }) {
      const [, titles = "", parameters = ""] = /^([^[]*)(.*)/.exec(name) ?? [];
      return [[file, ...titles.split(NESTING)].join("::") + parameters];
    },
  },
  {
    runner: "unittest",
    program: /^(unittest|manage\.py)$/,
    // A pattern keeps the task's own way of finding tests, which decides what can be imported.
    args({ file, name }, args) {
      const module = file.replace(/\.py$/, "").replaceAll("/", ".");
      return [...args, "-k", `*${[module, ...name.split(NESTING)].join(".")}`];
    },
  },
];
