import type { Rerun } from "../rerun.ts";

export const RUST_RERUNS: Rerun[] = [
  {
    runner: "cargo",
    program: /^cargo$/,
    subcommand: "test",
    usual: ["cargo", "test"],
    args: ({ name }, args) => [...ownArguments(args), "--", "--exact", name],
  },
  {
    runner: "nextest",
    program: /^cargo(-nextest)?$/,
    subcommand: "nextest",
    args: ({ name }, args) => [...ownArguments(args), "-E", `test(=${name})`],
  },
];

function ownArguments(args: string[]): string[] {
  return args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
}
