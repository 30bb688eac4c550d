import { createGunzip } from "node:zlib";
import { sha256 } from "../support/digest.ts";
import { readIfPresent } from "../support/files.ts";
import { LineSplitter } from "../test-results/lines.ts";
import { parseLine, TestList } from "../test-results/test-list.ts";
import type { Layout } from "./layout.ts";
import type { RunRecord } from "./record.ts";

const LARGEST_FILE = 2 ** 28;
/** Ends the reading of a small file that unpacks without end, such as one of empty lines. */
const MOST_CHARACTERS = 2 ** 29;

export interface RunTests {
  tests: TestList;
  /** The tests that were counted, but that the runner did not name. */
  unnamed: { passed: number; skipped: number };
}

export type ReadTests =
  | ({ kind: "intact" } & RunTests)
  /** The run counted no tests, or an earlier release made it. */
  | { kind: "unrecorded" }
  | { kind: "damaged"; cause: string };

/** The tests of a run, if their file is the one that its record names. */
export async function readTests(layout: Layout, run: RunRecord): Promise<ReadTests> {
  if (!run.testList) return { kind: "unrecorded" };
  const { hash, unnamed } = run.testList;
  if (hash === null) return { kind: "intact", tests: new TestList(), unnamed };
  const path = layout.runFilePath(run.task, run.runId, "tests.gz");
  try {
    const location = layout.runFile(run.task, run.runId, "tests.gz");
    const bytes = readIfPresent(location, { mostBytes: LARGEST_FILE });
    if (!bytes) return { kind: "damaged", cause: `${path} is missing` };
    if (sha256(bytes) !== hash) return { kind: "damaged", cause: `${path} changed after the run` };
    return { kind: "intact", tests: await unpack(bytes), unnamed };
  } catch {
    return { kind: "damaged", cause: `${path} cannot be read` };
  }
}

async function unpack(bytes: Buffer): Promise<TestList> {
  const tests = new TestList();
  const lines = new LineSplitter((line) => {
    const test = parseLine(line);
    if (test) tests.add(test);
  });
  let characters = 0;
  for await (const text of createGunzip().end(bytes).setEncoding("utf8")) {
    lines.write(text);
    characters += text.length;
    if (tests.isTooLong || characters > MOST_CHARACTERS) throw new Error("too long");
  }
  lines.end();
  return tests;
}
