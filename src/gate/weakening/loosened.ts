import { declaresVariable } from "../../inputs/variables.ts";
import {
  type CustomKey,
  type EXPECT_KEYS,
  TASK_KEYS,
  type Weakening,
} from "../../registry/keys.ts";
import { covers } from "../../registry/platforms.ts";
import type { Expect, Task } from "../../registry/types.ts";
import { formatDuration } from "../../support/duration.ts";
import { commandLine, listOf } from "../../support/text.ts";
import { unmatchedEntries } from "./narrowed.ts";
import type { Script } from "./scripts.ts";

/** Gives one sentence for every way in which the later value proves less. */
type Comparer<Value> = (old: Value, now: Value) => string[];

/** These need the files or the other tasks, and are compared in `weakenings.ts`. */
type KeyWithContext = "files" | "optionalFiles" | "outputs" | "needs";

const TASK_COMPARERS: Record<
  Exclude<CustomKey<typeof TASK_KEYS>, KeyWithContext>,
  Comparer<Task>
> = {
  argv: (old, now) => changedText("argv", commandLine(old.argv), commandLine(now.argv)),
  cwd: (old, now) => changedText("cwd", old.cwd, now.cwd),
  setEnv(old, now) {
    const [before, after] = [old, now].map(({ setEnv }) => new Map(Object.entries(setEnv)));
    const names = Object.keys({ ...old.setEnv, ...now.setEnv });
    return names.flatMap((name) =>
      changedText(`setEnv.${name}`, before?.get(name), after?.get(name)),
    );
  },
  allowRewrite: (old, now) =>
    listing("allowRewrite now covers", unmatchedEntries(now.allowRewrite, old.allowRewrite)),
  env(old, now) {
    const unfixed = without(old.env, Object.keys(now.setEnv));
    const dropped = unfixed.filter((entry) => !declaresVariable(now.env, entry));
    return listing("env no longer has", dropped);
  },
  platforms(old, now) {
    const isDemanded = (listed: string): boolean => now.platforms.some((it) => covers(listed, it));
    return listing(
      "platforms no longer has",
      old.platforms.filter((listed) => !isDemanded(listed)),
    );
  },
  expect: (old, now) =>
    Object.values(EXPECT_COMPARERS).flatMap((compare) => compare(old.expect, now.expect)),
  rebuild({ rebuild: before }, { rebuild: after }) {
    if (!before) return [];
    if (!after) return ["rebuild was removed, so an old build may be tested"];
    const variables = Object.keys(before.setEnv);
    return [
      ...listing(
        "rebuild.incremental now covers",
        unmatchedEntries(after.incremental, before.incremental),
      ),
      ...listing("rebuild.remove no longer has", unmatchedEntries(before.remove, after.remove)),
      ...variables.flatMap((name) =>
        changedText(`rebuild.setEnv.${name}`, before.setEnv[name], after.setEnv[name]),
      ),
    ];
  },
  maxAge({ maxAgeMs: before }, { maxAgeMs: after }) {
    if (before === undefined || (after ?? Infinity) <= before) return [];
    return [changed("maxAge", formatDuration(before), after && formatDuration(after))];
  },
};

const EXPECT_COMPARERS: Record<CustomKey<typeof EXPECT_KEYS>, Comparer<Expect>> = {
  // Demanding a longer phrase is stricter, and so is forbidding a shorter one.
  output: ({ output = [] }, now) =>
    output
      .filter((phrase) => !now.output?.some((other) => other.includes(phrase)))
      .map((phrase) => `expect.output no longer demands ${quoted(phrase)}`),
  forbid: ({ forbid = [] }, now) =>
    forbid
      .filter((phrase) => !now.forbid?.some((other) => phrase.includes(other)))
      .map((phrase) => `expect.forbid no longer forbids ${quoted(phrase)}`),
  junit: (old, now) =>
    listing("expect.junit no longer reads", droppedReports(old.junit, now.junit)),
  tap: (old, now) => listing("expect.tap no longer reads", droppedReports(old.tap, now.tap)),
  trx: (old, now) => listing("expect.trx no longer reads", droppedReports(old.trx, now.trx)),
  retries: (old, now) =>
    now.retries && !old.retries
      ? ["expect.retries was turned on, so a failed first try passes"]
      : [],
  minTests: ({ minTests: before }, { minTests: after }) =>
    (after ?? 0) < (before ?? 0) ? [changed("expect.minTests", before, after)] : [],
  maxSkipped: ({ maxSkipped: before }, { maxSkipped: after }) =>
    (after ?? Infinity) > (before ?? Infinity) ? [changed("expect.maxSkipped", before, after)] : [],
};

/** What two definitions of a task show by themselves. */
export function loosenedKeys(old: Task, now: Task): string[] {
  const [before, after] = [new Map(Object.entries(old)), new Map(Object.entries(now))];
  const byTable = (key: string, weakenedBy: Weakening): string[] => {
    if (weakenedBy === "never" || weakenedBy === "custom") return [];
    // Otherwise a key that `Task` spells differently would never be found weakened.
    if (!after.has(key)) throw new Error(`A task has no ${key} to compare.`);
    if (weakenedBy === "removal")
      return listing(`${key} no longer has`, without(before.get(key), after.get(key)));
    const { to, message } = weakenedBy;
    return before.get(key) !== to && after.get(key) === to ? [message] : [];
  };
  return [
    ...Object.entries(TASK_KEYS).flatMap(([key, { weakenedBy }]) => byTable(key, weakenedBy)),
    ...Object.values(TASK_COMPARERS).flatMap((compare) => compare(old, now)),
  ];
}

export function* changedScripts(
  before: Script[],
  after: Script[],
): Generator<{ message: string; file: string }> {
  const textIn = (scripts: Script[], file: string, name: string): string | undefined =>
    scripts.find((script) => script.file === file && script.name === name)?.text;
  const isSetting = (file: string): boolean => file.endsWith(".npmrc");
  // A new `pretest` or .npmrc setting changes what `test` does. Any other new script belongs to a
  // new package, or is called by a script that has changed and is reported.
  const newHooks = after.filter(({ file, name }) => {
    if (textIn(before, file, name) !== undefined) return false;
    if (isSetting(file)) return before.length > 0;
    return textIn(before, file, name.replace(/^(pre|post)/, "")) !== undefined;
  });
  for (const { file, name } of [...before, ...newHooks]) {
    const [was, is] = [textIn(before, file, name), textIn(after, file, name)];
    const subject = `the ${isSetting(file) ? "setting" : "script"} ${name} in ${file}`;
    if (was !== is) yield { message: changed(subject, quoted(was), quoted(is)), file };
  }
}

function droppedReports(old: Expect["tap"], now: Expect["tap"]): string[] {
  if (old === true) return now === true ? [] : ["the check's output"];
  return unmatchedEntries(old ?? [], now === true ? [] : (now ?? []));
}

export function listing(sentence: string, items: string[]): string[] {
  return items.length > 0 ? [`${sentence} ${listOf(items)}`] : [];
}

function changedText(
  subject: string,
  before: string | undefined,
  after: string | undefined,
): string[] {
  return before === after ? [] : [changed(subject, quoted(before), quoted(after))];
}

type Value = string | number | undefined;

function changed(subject: string, before: Value, after: Value): string {
  if (before === undefined) return `${subject} was added: ${after}`;
  if (after === undefined) return `${subject} was ${before}, and was removed`;
  return `${subject} changed from ${before} to ${after}`;
}

function quoted(text: string | undefined): string | undefined {
  return text === undefined ? undefined : `\`${text}\``;
}

function without(items: string[], others: string[]): string[] {
  return items.filter((item) => !others.includes(item));
}
