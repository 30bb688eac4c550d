import { stepsAmong, textOf } from "../ecosystems/discovery/calls.ts";
import type { Candidate, Definition } from "../ecosystems/discovery/types.ts";
import { type NamedTask, withTestNames } from "../ecosystems/test-names.ts";

/** The candidate as a task of that name, with what makes its runners name their tests. */
export function namingTests(
  { definition, folder, calls }: Candidate,
  name: string,
): NamedTask<Definition> {
  const commands = calls[0].recipe ? textOf(stepsAmong(calls)) : definition.argv.join(" ");
  return withTestNames({ name, definition, folder, commands });
}
