import type { Rerun } from "../rerun.ts";

export const DOTNET_RERUN: Rerun = {
  runner: "dotnet",
  program: /^dotnet$/,
  subcommand: "test",
  args({ name, file: className }, args) {
    const method = /^[\w.+]+(?=$| ?\()/.exec(name)?.[0];
    if (!method) return undefined;
    return [...args, "--filter", `FullyQualifiedName~${className ? `${className}.` : ""}${method}`];
  },
};
