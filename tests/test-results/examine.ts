import { writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createChecker } from "../../src/capture/expect/index.ts";
import { temporaryFolder } from "../support/project.ts";

export const unmasked = (text: string) => text;

export function folder(files: Record<string, string | Buffer> = {}) {
  const path = temporaryFolder();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(path, name), content);
  return path;
}

export function judgeOutput(
  expectations,
  output: string | Buffer[],
  { cwd = tmpdir(), mask = unmasked } = {},
) {
  const checker = createChecker(expectations, { cwd });
  for (const chunk of typeof output === "string" ? [Buffer.from(output)] : output) {
    const reused = Buffer.from(chunk);
    checker.write(reused);
    reused.fill("?");
  }
  return checker.judge([], mask);
}

export function judgeFile(format: "junit" | "tap", location: string, mask = unmasked) {
  const checker = createChecker({ [format]: ["report"] }, { cwd: tmpdir() });
  return checker.judge([{ format, path: "report", location }], mask);
}

export function judgeReport(format: "junit" | "tap", report: string | Buffer, mask = unmasked) {
  return judgeFile(format, join(folder({ report }), "report"), mask);
}

export function counts({ passed = 0, failed = 0, errored = 0, skipped = 0 }) {
  return { total: passed + failed + errored + skipped, passed, failed, errored, skipped };
}

export function invalid(cause: string, path = "report") {
  return { code: "report-invalid", path, cause };
}
