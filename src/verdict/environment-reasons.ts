import type { PackageChange, PartChange } from "../environment/compare.ts";
import type { EnvironmentDuringRun } from "../environment/during-run.ts";
import { haveSameKey, KEY_IN_HOME } from "../environment/machine.ts";
import { entryFor } from "../inputs/entry-for.ts";
import type { Reason } from "../store/record.ts";
import { listOf, withoutRepeats } from "../support/text.ts";
import { adviceOnWrites } from "./written-inputs.ts";

const MOST_PHRASES = 6;

/** "node was 22.3.0, is 20.20.2; is-number 7.0.0 → 6.0.0; .env.local changed". */
export function environmentDiffers(changes: PartChange[]): Reason {
  const hasLostKey = changes.some(isOfLostKey);
  return {
    code: "environment-changed",
    message: describeAll(changes),
    names: withoutRepeats(changes.map(({ name }) => name.replace(/^\$/, ""))),
    ...(hasLostKey && {
      hint: `The key is usually ~/${KEY_IN_HOME}. A new run mends this.`,
    }),
  };
}

export function environmentNotRecorded(): Reason {
  const message = 'it ran with "trackEnvironment": false, so what it ran on is unknown';
  return { code: "environment-changed", message, names: [] };
}

/** `changedTools` have a reason of their own. */
export function environmentChangedDuringRun(
  during: EnvironmentDuringRun,
  changedTools: string[],
): Reason[] {
  const isNews = ({ name }: { name: string }): boolean => !changedTools.includes(name);
  const [changed, rewritten] = [during.changed.filter(isNews), during.rewritten.filter(isNews)];
  const names = withoutRepeats([...changed, ...rewritten].map(({ name }) => name));
  if (names.length === 0) return [];
  const restored = withoutRepeats(rewritten.map(({ name }) => name));
  const phrases = [
    changed.length > 0 && describeAll(changed),
    restored.length > 0 && `${listOf(restored)} changed and changed back`,
  ];
  const message = `${phrases.filter(Boolean).join("; ")} while it ran`;
  const isFile = ({ kind, name }: { kind: string; name: string }): boolean =>
    (kind === "settings" || kind === "packages") && !name.startsWith("the ");
  const namesOf = (parts: { kind: string; name: string }[]): string[] =>
    parts.filter(isFile).map(({ name }) => name);
  // As an output, an `.env` that someone wrote by hand would no longer be watched.
  const wasThere = ({ kind, before }: PartChange): boolean => kind === "settings" && !!before;
  const hint = adviceOnWrites({
    outputs: namesOf(changed.filter((change) => !wasThere(change))).map(entryFor),
    allowRewrite: namesOf(rewritten).map(entryFor),
    edited: namesOf(changed.filter(wasThere)),
  });
  return [{ code: "changed-during-run", message, names, ...(hint && { hint }) }];
}

function describeAll(changes: PartChange[]): string {
  const phrases = withoutRepeats(changes.flatMap(describe));
  const more = phrases.length - MOST_PHRASES;
  return [...phrases.slice(0, MOST_PHRASES), ...(more > 0 ? [`and ${more} more`] : [])].join("; ");
}

function describe(change: PartChange): string[] {
  const { kind, name, before, after, packages = [] } = change;
  if (packages.length > 0 && before && after) return packages.map(describePackage);
  if (kind === "program") return [describeProgram(change)];
  if (kind === "outputs") return [`the outputs of ${name} changed`];
  if (isOfLostKey(change))
    return [`${name} cannot be compared, since the key of its digest is gone`];

  const isVariable = kind === "variable";
  const was = name.endsWith(" packages") ? "were" : "was";
  if (!before) return [`${name} ${isVariable ? "was unset, and is set" : `${was} added`}`];
  if (!after) return [`${name} ${isVariable ? "was set, and is unset" : `${was} removed`}`];
  const hasVersions = isVariable && before.version && after.version;
  return [hasVersions ? `${name} was ${before.version}, is ${after.version}` : `${name} changed`];
}

function describeProgram({ name, before, after }: PartChange): string {
  const hasMoved = before?.location !== after?.location;
  // A variable that only one side had is the likelier cause, as when MCP's host leaves it out.
  const causes = [after?.chosenBy, before?.chosenBy].filter((cause) => cause !== undefined);
  const cause = causes.find((it) => /^\$(?!PATH$)/.test(it)) ?? causes[0];
  const why = hasMoved && cause ? ` (chosen by ${cause})` : "";
  if (!before) return `${name} was not found, is ${after?.version ?? after?.location}${why}`;
  if (!after) return `${name} was ${before.version ?? before.location}, is not found${why}`;
  if (before.version && after.version && before.version !== after.version) {
    return `${name} was ${before.version}, is ${after.version}${why}`;
  }
  return hasMoved
    ? `${name} was ${before.location}, is ${after.location}${why}`
    : `${name} changed`;
}

function describePackage({ name, before, after }: PackageChange): string {
  if (before === undefined) return `${name} ${after} was installed`;
  if (after === undefined) return `${name} ${before} was removed`;
  // A package may be there in several versions, of which most have stayed.
  const [old, now] = [before.split(", "), after.split(", ")];
  const gone = old.filter((version) => !now.includes(version)).join(", ");
  const come = now.filter((version) => !old.includes(version)).join(", ");
  if (gone && come) return `${name} ${gone} → ${come}`;
  return gone ? `${name} ${gone} was removed` : `${name} ${come} was installed`;
}

function isOfLostKey({ kind, before, after }: PartChange): boolean {
  return kind === "settings" && !!before && !!after && !haveSameKey(before.digest, after.digest);
}
