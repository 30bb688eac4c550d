import { REPORT_KEYS, type Registry, reportPatternsOf, type Task } from "../../registry/types.ts";
import { lazy } from "../../support/memo.ts";
import type { DiskPath, RootPath } from "../../support/paths.ts";
import { Glob, matcherOf, splitEntries } from "../glob.ts";
import type { Scan } from "../scan.ts";
import { asksFor, hidesSources } from "./hidden-sources.ts";
import { Matches } from "./matches.ts";
import { aimsAtIgnored, relativeToCwd, topLevelOnly, wouldHideSources } from "./reach.ts";
import { foreignSyntax, misplacedNegation, notAPath, severalInOne, wrongCase } from "./spelling.ts";
import type { Subject } from "./subject.ts";
import type { Diagnosis, PatternKey, SuspectPattern } from "./types.ts";

/** The first that finds something explains the entry. */
const EXAMINATIONS = [
  notAPath,
  severalInOne,
  foreignSyntax,
  misplacedNegation,
  aimsAtIgnored,
  relativeToCwd,
  topLevelOnly,
  wrongCase,
];

/** Once these are mended, the next ones show. */
const MOST_SUSPECTS = 50;
/** A longer entry was written by a program, and has no habits. */
const LONGEST_TYPED = 500;

type Surroundings = Pick<Subject, "task" | "matches" | "isInput" | "isOverlooked"> & {
  lists: [PatternKey, readonly string[]][];
  isDead(key: PatternKey, entry: string): boolean;
  lacks(path: RootPath): boolean;
};

/** The entries of these tasks, and of `exclude`, that do not do what they seem to. */
export async function findSuspects(
  project: { root: DiskPath; registry: Registry },
  scan: Scan,
  tasks: readonly Task[],
): Promise<SuspectPattern[]> {
  const { root, registry } = project;
  const matches = new Matches(scan.tree, root, registry);
  // What another task writes reaches this one through `needs`.
  const isAccountedFor = lazy(() => {
    const outputs = [...registry.tasks.values()].flatMap(
      (task) => splitEntries(task.outputs).wanted,
    );
    return Glob.of([...registry.exclude, ...outputs]);
  });
  const ofTasks: Surroundings[] = [];
  for (const task of tasks) ofTasks.push(await surroundingsOf(task, scan, matches, isAccountedFor));
  const ofRegistry: Surroundings = {
    task: undefined,
    matches,
    lists: [["exclude", registry.exclude]],
    isDead: () => false,
    isInput: (path) => ofTasks.some(({ isInput }) => isInput(path)),
    isOverlooked: () => false,
    lacks: (path) => ofTasks.some(({ lacks }) => lacks(path)),
  };

  const suspects: SuspectPattern[] = [];
  for (const around of [ofRegistry, ...ofTasks]) {
    for (const [key, list] of around.lists) {
      for (const entry of list) {
        const diagnosis = await diagnose(subjectOf(around, key, list, entry), around.lacks);
        if (diagnosis) suspects.push({ task: around.task?.name ?? null, key, entry, ...diagnosis });
        if (suspects.length === MOST_SUSPECTS) return suspects;
      }
    }
  }
  return suspects;
}

async function surroundingsOf(
  task: Task,
  scan: Scan,
  matches: Matches,
  accountedFor: () => Glob,
): Promise<Surroundings> {
  const { inputs } = await scan.current(task);
  const paths = lazy(() => new Set(inputs.files().map(({ path }) => path)));
  const isInput = (path: RootPath): boolean => paths().has(path);
  const isAsked = lazy(() => asksFor(task));
  const isNegated = lazy(() =>
    matcherOf(splitEntries([...task.files, ...task.optionalFiles]).unwanted),
  );
  const empty = inputs.entries.filter(({ hash, unreadable }) => !hash && unreadable.length === 0);
  const dead = new Set(empty.map(({ origin, entry }) => `${origin} ${entry}`));
  const keys = ["files", "optionalFiles", "outputs", "allowRewrite"] as const;
  return {
    task,
    matches,
    lists: [
      ...keys.map((key): [PatternKey, string[]] => [key, task[key]]),
      ...REPORT_KEYS.map((key): [PatternKey, string[]] => [
        `expect.${key}`,
        reportPatternsOf(task.expect, key),
      ]),
    ],
    isDead: (key, entry) => dead.has(`${key} ${entry}`),
    isInput,
    isOverlooked: (path) => !isInput(path) && !isNegated()(path) && !accountedFor().matches(path),
    lacks: (path) => isAsked()(path) && !isInput(path),
  };
}

function subjectOf(
  { task, matches, isInput, isOverlooked, isDead }: Surroundings,
  key: PatternKey,
  list: readonly string[],
  entry: string,
): Subject {
  const sign = entry.startsWith("!") ? "!" : "";
  return {
    key,
    entry,
    pattern: entry.slice(sign.length),
    sign,
    list,
    task,
    matches,
    addsInputs: !sign && (key === "files" || key === "optionalFiles"),
    isDead: isDead(key, entry),
    isInput,
    isOverlooked,
  };
}

async function diagnose(
  subject: Subject,
  lacks: Surroundings["lacks"],
): Promise<Diagnosis | undefined> {
  const hiding = await hidesSources(subject, lacks);
  if (hiding || subject.entry.length > LONGEST_TYPED) return hiding;
  for (const examine of EXAMINATIONS) {
    const diagnosis = await examine(subject);
    if (!diagnosis) continue;
    for (const entry of splitEntries(diagnosis.replacement[subject.key] ?? []).wanted) {
      if (await wouldHideSources(subject, entry)) return { ...diagnosis, replacement: {} };
    }
    return diagnosis;
  }
  return undefined;
}
