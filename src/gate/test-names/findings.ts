import { count, listOf, shorten, withoutRepeats } from "../../support/text.ts";
import type { Finding } from "../../verdict/findings.ts";
import { type ChangedTest, describeTest } from "./changes.ts";

const MOST_NAMED = 5;
const MOST_PATHS = 100;

/** Why a test is reported. */
const KINDS = {
  skipped: {
    code: "test-skipped",
    effect: "blocks",
    words: "ran on the base and {is} now skipped",
  },
  failedAndSkipped: {
    code: "test-skipped",
    effect: "blocks",
    words: "failed on this branch and {is} now skipped",
  },
  failedAndRemoved: {
    code: "test-removed",
    effect: "blocks",
    words: "failed on this branch and {has} gone without passing",
  },
  removed: { code: "test-removed", effect: "warns", words: "of the base {has} gone" },
  unnamed: {
    code: "test-removed",
    effect: "warns",
    words: "of the base may have gone, as this run did not name all of its own",
  },
} as const;

export type LostTests = Record<keyof typeof KINDS, readonly ChangedTest[]>;

export function lostTestFindings(task: string, lost: LostTests): Finding[] {
  return Object.entries(KINDS).flatMap(([kind, { code, effect, words }]) => {
    const tests = lost[kind as keyof LostTests];
    if (tests.length === 0) return [];
    // A test that is simply gone matters more than one that has a new name.
    const first = [...tests.filter(({ now }) => !now), ...tests.filter(({ now }) => now)];
    const names = first.slice(0, MOST_NAMED).map((test) => describeTest(test, quoted));
    const [is, has] = tests.length === 1 ? ["is", "has"] : ["are", "have"];
    const predicate = words.replace("{is}", is).replace("{has}", has);
    const message = `${count(tests.length, "test")} ${predicate}: ${listOf(names, MOST_NAMED, tests.length)}`;
    const files = withoutRepeats(first.map(({ file }) => file)).filter(isPath);
    return [{ code, task, message, paths: files.slice(0, MOST_PATHS), effect }];
  });
}

/** Without its list, a run could have removed any test. */
export function unreadableList(task: string, cause: string, whose: "own" | "base"): Finding {
  const cure = whose === "own" ? `. Run it again with: checkpoint run ${task}` : "";
  const message = `its tests cannot be compared with the base's by name, because ${cause}${cure}`;
  const effect = whose === "own" ? "blocks" : "warns";
  return { code: "test-removed", task, message, paths: [], effect };
}

function quoted(text: string): string {
  return `"${shorten(text, 160)}"`;
}

/** Not a Java class, a crate or a Go package. */
function isPath(file: string): boolean {
  return /\.(?:[cm]?[jt]sx?|py|rs|rb|php|c|cc|cpp)$/.test(file);
}
