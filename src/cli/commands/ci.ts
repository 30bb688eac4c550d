import { resolve } from "node:path";
import type { CiJob } from "../../ci/types.ts";
import { CheckpointError } from "../../support/errors.ts";
import { defineCommand } from "../command.ts";
import { flag, list, profileOption, text, type Values, wholeNumber } from "../options.ts";

const options = {
  base: text("REF", "Compare with this ref; by default, the event's base"),
  profile: profileOption,
  strict: flag("Let findings that only warn shut the gate"),
  "require-baseline": flag("Shut the gate if the tests cannot be compared with the base's"),
  allow: list("CODE", "Waive a finding, as CODE or CODE:task (repeatable)"),
  signers: text("FILE", "Run nothing; accept pushed passes signed by a key in this file"),
  jobs: wholeNumber("Run up to this many checks at once", 1, "j"),
  quiet: flag("Show only the end of a failing check's output", "q"),
  report: text("FILE", "Also write the report; its extension gives the format"),
  output: text("DIR", "With work: where to leave the runs for the gate"),
  from: list("DIR", "With gate: the output of a worker, or a folder of them (repeatable)"),
};

export const ciCommand = defineCommand({
  name: "ci",
  words: "[plan|work|gate] [task]",
  summary: "Run the checks in a CI job, and gate on what it saw",
  examples: [
    ["checkpoint ci", "On GitHub or GitLab: find the base, run, compare and verify"],
    ["checkpoint ci --base origin/main", "The same anywhere else"],
    ["checkpoint ci work test --output ../runs", "One job of a matrix"],
    ["checkpoint ci gate --from ../runs", "Judge what those jobs have run"],
  ],
  options,

  async execute({ words, options }, context) {
    const { ciInTerminal, printPlan } = await import("../ci-in-terminal.ts");
    const profile = context.profile(options.profile);
    const job = jobOf(words, options, context.folder);
    if (job === "plan") return printPlan(context, profile);
    const { base, strict, allow, jobs } = options;
    const request = {
      job,
      base,
      profile,
      strict,
      allow,
      jobs,
      requireBaseline: options["require-baseline"],
    };
    const reportFile = options.report && resolve(context.folder, options.report);
    return ciInTerminal(context, request, { reportFile, isQuiet: options.quiet });
  },
});

function jobOf(
  [word, task]: string[],
  { signers, output, from }: Values<typeof options>,
  folder: string,
): CiJob | "plan" {
  const refuse = (message: string): never => {
    throw new CheckpointError("usage", `${message} See: checkpoint ci --help`);
  };
  if (word !== undefined && !["plan", "work", "gate"].includes(word))
    refuse(`"${word}" is not plan, work or gate.`);
  if (word !== "work" && (task !== undefined || output !== undefined))
    refuse("Only ci work takes a task and --output.");
  if (word !== "gate" && from.length > 0) refuse("Only ci gate takes --from.");
  if (word !== undefined && signers !== undefined)
    refuse("--signers runs nothing, so it needs no matrix.");

  if (word === "plan") return word;
  if (word === "work") {
    return task && output
      ? { kind: word, task, output: resolve(folder, output) }
      : refuse("ci work needs a task and --output.");
  }
  if (word === "gate") {
    return from.length > 0
      ? { kind: word, from: from.map((path) => resolve(folder, path)) }
      : refuse("ci gate needs --from.");
  }
  return signers ? { kind: "signed", signers: resolve(folder, signers) } : { kind: "all" };
}
