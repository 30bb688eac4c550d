import { existsSync } from "node:fs";
import { isAbsolute, join, posix, sep } from "node:path";
import { gzipSync } from "node:zlib";
import { sha256 } from "../../support/digest.ts";
import { pathInside } from "../../support/paths.ts";
import { plainText } from "../../support/plain-text.ts";
import type { Tally } from "../../test-results/tally.ts";
import { hasPassed, lineOf } from "../../test-results/test-list.ts";
import type { TestListFile } from "../../test-results/types.ts";

const LONGEST_NAME = 1000;
const BLOCK_CHARACTERS = 2 ** 15;

export interface Folders {
  /** Where the command ran, which is a copy in a clean run. All three are on disk. */
  root: string;
  cwd: string;
  projectRoot: string;
}

/** Gzipped lines, as `lineOf` writes them. They are masked, and name no place on this machine. */
export function testListFile(
  { tests, counts, nonTests }: Tally,
  folders: Folders,
  mask: (text: string) => string,
): TestListFile {
  const unnamed = {
    passed: counts.passed - nonTests.passed,
    skipped: counts.skipped - nonTests.skipped,
  };
  // Only the last one is remembered: a file's name keeps its whole block of the list in memory.
  let file = { given: "", fromRoot: "" };
  const blocks: Buffer[] = [];
  let text = "";
  const flush = (): void => {
    // In a clean run, `mask` also turns the paths of the copy into those of the project.
    const once = mask(text);
    // A colour code can split a secret.
    const masked = once.includes("\x1b") ? mask(plainText(once)) : once;
    const lines = masked.replaceAll(folders.projectRoot + sep, "").split("\n");
    // Cut only now, so that a secret at the cut is still whole when it is masked.
    blocks.push(Buffer.from(gzipSync(lines.map(shortened).join("\n"))));
    text = "";
  };
  for (const test of tests) {
    if (hasPassed(test)) unnamed.passed -= 1;
    if (test.outcome === "skipped") unnamed.skipped -= 1;
    if (test.file !== file.given)
      file = { given: test.file, fromRoot: fromRoot(test.file, folders) };
    text += `${lineOf({ ...test, file: file.fromRoot })}\n`;
    if (text.length >= BLOCK_CHARACTERS) flush();
  }
  if (text !== "") flush();
  return {
    bytes: blocks.length > 0 ? Buffer.concat(blocks) : null,
    unnamed: { passed: Math.max(0, unnamed.passed), skipped: Math.max(0, unnamed.skipped) },
  };
}

/** A runner's paths start at its own folder. What is no file there, such as a Go package, stays. */
function fromRoot(file: string, { root, cwd }: Folders): string {
  if (isAbsolute(file)) return pathInside(root, file) ?? file;
  const isPath = posix.extname(file) !== "" && existsSync(join(cwd, file));
  return (isPath && pathInside(root, join(cwd, file))) || file;
}

/** The digest keeps two names apart that differ only after the cut. */
function shortened(line: string): string {
  if (line.length <= LONGEST_NAME) return line;
  return `${line.slice(0, LONGEST_NAME).toWellFormed()}… ${sha256(line.slice(LONGEST_NAME)).slice(0, 6)}`;
}
