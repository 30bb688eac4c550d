import { changeCount, type FileChanges } from "../inputs/changes.ts";
import type { Basis } from "../inputs/fingerprint.ts";
import type { Reason, RunRecord } from "../store/record.ts";
import { withoutRepeats } from "../support/text.ts";
import { because } from "./reasons.ts";

type Digests = Record<string, string | null>;

/** Why a run's fingerprint is not the current one. Never empty. */
export function differences(
  run: RunRecord,
  current: Basis,
  changes: FileChanges | undefined,
): Reason[] {
  const hadPassed = run.status === "passed";
  if (!run.basis) return [because.definitionChanged([], hadPassed)];

  const keys = differingKeys(run.basis.definition, current.definition);
  // Under an unchanged `env`, a name on one side only is a variable that a pattern matches.
  const variables = keys.includes("env")
    ? differingValues(run.basis.env, current.env)
    : differingKeys(run.basis.env, current.env).filter((name) => !name.includes("*"));
  const tools = differingValues(run.basis.tools, current.tools);
  const needs = differingValues(run.basis.needs, current.needs);
  // Rewording an entry changes the digest, though it may match the very same files.
  const hasSameFiles = changes && changeCount(changes) === 0;

  const reasons: Reason[] = [];
  if (keys.length > 0) reasons.push(because.definitionChanged(keys, hadPassed));
  if (run.basis.inputs !== current.inputs && !(hasSameFiles && keys.length > 0)) {
    reasons.push(because.inputsChanged(changes, hadPassed));
  }
  if (variables.length + tools.length > 0) {
    reasons.push(because.environmentChanged(variables, tools, hadPassed));
  }
  if (needs.length > 0) reasons.push(because.prerequisiteChanged(needs, hadPassed));
  return reasons.length > 0 ? reasons : [because.definitionChanged([], hadPassed)];
}

export function differingKeys(before: Digests, after: Digests): string[] {
  const keys = withoutRepeats([...Object.keys(before), ...Object.keys(after)]);
  return keys.filter((key) => before[key] !== after[key]);
}

/** A name on one side only is a change of definition, and is reported as that. */
function differingValues(before: Digests, after: Digests): string[] {
  const onBothSides = (key: string): boolean =>
    Object.hasOwn(before, key) && Object.hasOwn(after, key);
  return differingKeys(before, after).filter(onBothSides);
}
