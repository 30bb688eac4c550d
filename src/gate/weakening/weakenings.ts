import { Glob } from "../../inputs/glob.ts";
import { storedFiles } from "../../inputs/own-files.ts";
import { withPrerequisites } from "../../registry/graph.ts";
import type { CustomKey, REGISTRY_KEYS } from "../../registry/keys.ts";
import type { Selection } from "../../registry/select.ts";
import { REGISTRY_PATH, type Registry, reportPatterns, type Task } from "../../registry/types.ts";
import { commandLine, listOf, withoutRepeats } from "../../support/text.ts";
import type { Finding } from "../../verdict/findings.ts";
import { counterparts, guardedTasks } from "./counterparts.ts";
import { changedScripts, listing, loosenedKeys } from "./loosened.ts";
import { narrowedEntries, unmatchedEntries } from "./narrowed.ts";
import type { Place } from "./places.ts";
import { registryOf, type Snapshot } from "./snapshot.ts";

/** What the current files add to the comparison of two registries. */
export interface InputFacts {
  /** By a task's earlier name: files that its earlier definition takes as inputs, and its new one does not. */
  lost: ReadonlyMap<string, string[]>;
  /** By the fixed start of each entry. */
  places: ReadonlyMap<string, Place>;
}

interface Comparison extends InputFacts {
  before: Registry;
  after: Registry;
  became: Map<string, Task>;
  /** The tasks of `before` that some gate rested on. */
  guarded: Task[];
  scripts: Record<"before" | "after", Snapshot["scripts"]>;
}

const COMPARERS: Record<CustomKey<typeof REGISTRY_KEYS>, (comparison: Comparison) => Finding[]> = {
  tasks: (comparison) => comparison.guarded.flatMap((old) => ofTask(old, comparison)),
  secrets: ofSecrets,
  profiles: ofProfiles,
  state: ofHiding,
  evidence: ofHiding,
  exclude: ofHiding,
};

/** Every way in which the checks of `after` prove less than those of `before`. */
export function weakenings(
  before: Snapshot,
  after: Snapshot,
  facts: InputFacts,
  selection: Selection = {},
): Finding[] {
  if (before.registry === null) return [];
  const [oldRegistry, registry] = [registryOf(before), registryOf(after)];
  if (!oldRegistry)
    return [weakened(null, "the earlier registry is invalid, so it cannot be compared")];
  if (!registry) return [weakened(null, "the registry is now missing or invalid")];

  const comparison: Comparison = {
    ...facts,
    before: oldRegistry,
    after: registry,
    became: counterparts(oldRegistry, registry),
    guarded: guardedTasks(oldRegistry, selection),
    scripts: { before: before.scripts, after: after.scripts },
  };
  return withoutRepeats(Object.values(COMPARERS)).flatMap((compare) => compare(comparison));
}

function ofTask(old: Task, comparison: Comparison): Finding[] {
  const { after, became, scripts } = comparison;
  const now = became.get(old.name);
  if (!now) return [weakened(old.name, `it was removed; it ran \`${commandLine(old.argv)}\``)];
  const needs = unreached(old.needs, became, withPrerequisites(after, [now]));
  const sentences = [...loosenedKeys(old, now), ...listing("it no longer needs", needs)];

  // A changed command is reported above, and its scripts cannot be compared with the old ones.
  const isSameCommand = commandLine([old.cwd, ...old.argv]) === commandLine([now.cwd, ...now.argv]);
  const oldScripts = scripts.before.filter(({ task }) => task === old.name);
  const newScripts = scripts.after.filter(({ task }) => task === now.name);
  const edits = isSameCommand ? [...changedScripts(oldScripts, newScripts)] : [];
  return [
    ...sentences.map((message) => weakened(now.name, message)),
    ...edits.map(({ message, file }) => weakened(now.name, message, [file])),
    ...ofFiles(old, now, comparison),
  ];
}

function ofSecrets({ before, after, became, guarded }: Comparison): Finding[] {
  const added = after.secrets.filter((name) => !before.secrets.includes(name));
  return guarded.flatMap((old) => {
    const now = became.get(old.name);
    const masked = added.filter((name) => old.env.includes(name));
    const message = `secrets now has ${listOf(masked)}, so only being set or unset counts`;
    return now && masked.length > 0 ? [weakened(now.name, message)] : [];
  });
}

function ofFiles(old: Task, now: Task, { before, after, lost, places }: Comparison): Finding[] {
  const hidden = hidingSettings(after).reduce(
    (all, { glob }) => all.or(glob),
    Glob.of(after.exclude),
  );
  const paths = (lost.get(old.name) ?? []).filter((path) => !hidden.matches(path));
  const sentences = narrowedEntries({ task: old, exclude: before.exclude }, now, places);
  const verb = paths.length === 1 ? "counts" : "count";
  if (paths.length > 0) sentences.push(`${listOf(paths)} no longer ${verb}`);
  if (sentences.length === 0) return [];
  const lists = (["files", "optionalFiles", "outputs"] as const)
    .filter((key) => old[key].join() !== now[key].join())
    .map((key) => `${key} changed from ${JSON.stringify(old[key])} to ${JSON.stringify(now[key])}`);
  const message = `its inputs were narrowed: ${[...lists, ...sentences].join("; ")}`;
  return [weakened(now.name, message, paths)];
}

function ofProfiles({ before, after, became }: Comparison): Finding[] {
  return [...before.profiles].flatMap(([profile, members]) => {
    const kept = after.profiles.get(profile);
    if (!kept)
      return members.length > 0 ? [weakened(null, `the profile ${profile} was removed`)] : [];
    const tasks = kept.flatMap((name) => after.tasks.get(name) ?? []);
    return unreached(members, became, withPrerequisites(after, tasks)).map((name) =>
      weakened(name, `it was dropped from the profile ${profile}`),
    );
  });
}

/** Settings that take files from every task at once. */
function ofHiding({ before, after, lost }: Comparison): Finding[] {
  const allLost = withoutRepeats([...lost.values()].flat());
  const findings = hidingSettings(after).flatMap(({ task, subject, glob }) => {
    const paths = allLost.filter((path) => glob.matches(path));
    const message = `${subject} now hides ${listOf(paths)} from the checks`;
    return paths.length > 0 ? [weakened(task, message, paths)] : [];
  });

  const excluded = Glob.of(after.exclude);
  const paths = allLost.filter((path) => excluded.matches(path));
  const entries = unmatchedEntries(after.exclude, before.exclude);
  if (entries.length === 0 && paths.length === 0) return findings;
  const message = `exclude now hides ${listOf(entries.length > 0 ? entries : paths)} from the checks`;
  return [weakened(null, message, paths), ...findings];
}

function hidingSettings(
  registry: Registry,
): { task: string | null; subject: string; glob: Glob }[] {
  const reports = [...registry.tasks.values()]
    .filter((task) => reportPatterns(task).length > 0)
    .map((task) => ({
      task: task.name,
      subject: "its test report",
      glob: Glob.of(reportPatterns(task)),
    }));
  return [{ task: null, subject: "state or evidence", glob: storedFiles(registry) }, ...reports];
}

function unreached(names: string[], became: Map<string, Task>, reached: Task[]): string[] {
  return names.filter((name) => !reached.some((task) => task === became.get(name)));
}

function weakened(task: string | null, message: string, files: string[] = []): Finding {
  const paths = files.length > 0 ? files : [REGISTRY_PATH];
  return { code: "weakened", task, message, paths, effect: "blocks" };
}
