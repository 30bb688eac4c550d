import { posix } from "node:path";
import type { Candidate } from "../ecosystems/discovery/types.ts";
import { isTaskName } from "../registry/types.ts";

const LONGEST_NAME = 64;

/** Endless names for a candidate, the best first. `rival` is the command that has its name already. */
export function* namesFor(
  { name, definition: { argv } }: Candidate,
  rival: string[] = [],
): Generator<string> {
  yield legalName(name);
  const [program = ""] = argv;
  const difference = program === rival[0] ? differenceFrom(rival, argv) : "";
  if (difference !== "") yield legalName(`${name}:${difference}`);
  const withoutVersion = posix.basename(program).replace(/[\d.]+$/, "");
  yield legalName(`${withoutVersion}:${name}`);
  for (let number = 2; ; number++) yield legalName(name, `-${number}`);
}

/** The first two words that the rival lacks, joined by dashes. */
function differenceFrom(rival: string[], argv: string[]): string {
  const own = argv.filter((word) => !rival.includes(word) && /[\p{L}\p{N}]/u.test(word));
  const parts = own.slice(0, 2).flatMap((word) => word.match(/[\p{L}\p{N}]+/gu) ?? []);
  return parts.join("-");
}

export function legalName(name: string, suffix = ""): string {
  const plain = name.normalize().replace(/[^\p{L}\p{M}\p{N}._:-]+/gu, "-");
  const characters = [...plain.replace(/^[^\p{L}\p{N}]+/u, "")];
  const result = characters.slice(0, LONGEST_NAME - suffix.length).join("") + suffix;
  return isTaskName(result) ? result : `check${suffix}`;
}
