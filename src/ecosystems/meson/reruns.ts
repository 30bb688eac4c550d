import type { Rerun } from "../rerun.ts";

export const MESON_RERUN: Rerun = {
  runner: "meson",
  program: /^meson$/,
  subcommand: "test",
  // Meson shows "project:suite / name" or, in later versions, "suite - project:name".
  args: ({ name }, args) => [...args, name.replace(/^.*? \/ |^\S+ - (?=\S+:)/, "")],
};
