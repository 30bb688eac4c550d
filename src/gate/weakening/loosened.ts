import type { Expect, Registry, Task } from "../../registry/types.ts";
import { formatDuration } from "../../support/duration.ts";
import { commandLine, listOf } from "../../support/text.ts";
import { unmatchedEntries } from "./narrowed.ts";
import type { Script } from "./scripts.ts";

// Each of these yields one sentence for every way in which a task now proves less.

export function* loosenedStanding(old: Task, now: Task): Generator<string> {
  if (old.required && !now.required) yield "it was required, and is now optional";
  if (old.enabled && !now.enabled) yield "it was disabled";
  if (!old.manual && now.manual) yield "it was made manual, so checkpoint run passes over it";
  if (old.maxAgeMs !== undefined && (now.maxAgeMs ?? Infinity) > old.maxAgeMs) {
    const after = now.maxAgeMs === undefined ? undefined : formatDuration(now.maxAgeMs);
    yield changed("maxAge", formatDuration(old.maxAgeMs), after);
  }
}

export function* changedCommand(old: Task, now: Task): Generator<string> {
  const [before, after] = [commandLine(old.argv), commandLine(now.argv)];
  if (before !== after) yield changed("argv", quoted(before), quoted(after));
  if (old.cwd !== now.cwd) yield changed("cwd", quoted(old.cwd), quoted(now.cwd));
  const [oldValues, values] = [old, now].map(({ setEnv }) => new Map(Object.entries(setEnv)));
  for (const name of Object.keys({ ...old.setEnv, ...now.setEnv })) {
    const [was, is] = [oldValues?.get(name), values?.get(name)];
    if (was !== is) yield changed(`setEnv.${name}`, quoted(was), quoted(is));
  }
}

export function* changedScripts(
  before: Script[],
  after: Script[],
): Generator<{ message: string; file: string }> {
  const textIn = (scripts: Script[], file: string, name: string): string | undefined =>
    scripts.find((script) => script.file === file && script.name === name)?.text;
  const isSetting = (file: string): boolean => file.endsWith(".npmrc");
  // Any other new script is a new package's, or is called by one that has changed.
  const intruders = after.filter(({ file, name }) => {
    if (textIn(before, file, name) !== undefined) return false;
    if (isSetting(file)) return before.length > 0;
    return textIn(before, file, name.replace(/^(pre|post)/, "")) !== undefined;
  });
  for (const { file, name } of [...before, ...intruders]) {
    const [was, is] = [textIn(before, file, name), textIn(after, file, name)];
    const subject = `the ${isSetting(file) ? "setting" : "script"} ${name} in ${file}`;
    if (was !== is) yield { message: changed(subject, quoted(was), quoted(is)), file };
  }
}

/** What counts as an input, other than files. */
export function* loosenedInputs(
  [old, now]: [Task, Task],
  [before, after]: [Registry, Registry],
): Generator<string> {
  const env = without(old.env, now.env).filter((name) => !Object.hasOwn(now.setEnv, name));
  if (env.length > 0) yield `env no longer has ${listOf(env)}`;
  const tools = without(old.tools, now.tools);
  if (tools.length > 0) yield `tools no longer has ${listOf(tools)}`;
  const masked = without(after.secrets, before.secrets).filter((name) => old.env.includes(name));
  if (masked.length > 0)
    yield `secrets now has ${listOf(masked)}, so only being set or unset counts`;
  if (!old.normalizeEol && now.normalizeEol) {
    yield "normalizeEol was turned on, so line endings no longer count";
  }
  const rewritable = unmatchedEntries(now.allowRewrite, old.allowRewrite);
  if (rewritable.length > 0) yield `allowRewrite now covers ${listOf(rewritable)}`;
}

export function* loosenedExpectations(old: Expect, now: Expect): Generator<string> {
  // Demanding a longer phrase is stricter, and so is forbidding a shorter one.
  for (const phrase of old.output ?? []) {
    const isKept = now.output?.some((other) => other.includes(phrase));
    if (!isKept) yield `expect.output no longer demands ${quoted(phrase)}`;
  }
  for (const phrase of old.forbid ?? []) {
    const isKept = now.forbid?.some((other) => phrase.includes(other));
    if (!isKept) yield `expect.forbid no longer forbids ${quoted(phrase)}`;
  }
  for (const key of ["junit", "tap"] as const) {
    const dropped = droppedReports(old[key], now[key]);
    if (dropped.length > 0) yield `expect.${key} no longer reads ${listOf(dropped)}`;
  }
  if ((now.minTests ?? 0) < (old.minTests ?? 0)) {
    yield changed("expect.minTests", old.minTests, now.minTests);
  }
  if ((now.maxSkipped ?? Infinity) > (old.maxSkipped ?? Infinity)) {
    yield changed("expect.maxSkipped", old.maxSkipped, now.maxSkipped);
  }
}

function droppedReports(old: Expect["tap"], now: Expect["tap"]): string[] {
  if (old === true) return now === true ? [] : ["the check's output"];
  return unmatchedEntries(old ?? [], now === true ? [] : (now ?? []));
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
