import { closeSync, openSync, readSync } from "node:fs";
import { Glob } from "../inputs/glob.ts";
import { storedFiles } from "../inputs/own-files.ts";
import { type Registry, reportPatterns } from "../registry/types.ts";
import { READ_WITHOUT_FOLLOWING } from "../support/files.ts";
import type { DiskPath, RootPath } from "../support/paths.ts";
import { decodeText } from "../support/text.ts";

// A change could hide a source by naming it as `state` or `expect.junit`. So the registry is not
// taken at its word: the file must also look like a record or a report.

const IN_EVIDENCE =
  /^(runs\/[^/]+\/\d+-[0-9a-f]{8}\.|(refusals|notes)\/[^/]+$|\.local\/|[^/]+\.log(\.\d+)?$|\.git\w+$)/;
const STATE_START = /^\s*\{\s*"version":\s*\d+,\s*"tasks":/;
const REPORT_START = /^\s*(<[\s\S]*?(?<=<)testsuites?\b|TAP version|1\.\.\d|(not )?ok\b|# Subtest)/;
const HEAD_BYTES = 4096;

/** Tells whether a file is one of checkpoint's records or a task's test report. */
export function recordOrReportMatcher(
  registry: Registry,
): (path: RootPath, location: DiskPath) => boolean {
  const stored = storedFiles(registry);
  const reports = Glob.of([...registry.tasks.values()].flatMap(reportPatterns));
  const evidence = `${registry.evidence}/`;
  return (path, location) => {
    if (path.startsWith(evidence)) return IN_EVIDENCE.test(path.slice(evidence.length));
    if (stored.matches(path)) return path !== registry.state || startsLike(STATE_START, location);
    return reports.matches(path) && startsLike(REPORT_START, location);
  };
}

function startsLike(start: RegExp, location: DiskPath): boolean {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(location, READ_WITHOUT_FOLLOWING);
    const head = Buffer.alloc(HEAD_BYTES);
    return start.test(decodeText(head.subarray(0, readSync(descriptor, head))));
  } catch {
    return false;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
