import { PATH_AT } from "./manifest.ts";

const NEWLINE = 0x0a;
const BLOCK_BYTES = 4096;

/**
 * How many files were added, removed or modified between two manifests, counting no further than
 * `limit`. It compares bytes and names no file, which makes it quick enough to try on many runs.
 */
export function manifestDistance(a: Buffer, b: Buffer, limit: number): number {
  let [restOfA, restOfB] = [a, b];
  for (let distance = 0; distance < limit; distance++) {
    const skipped = lengthOfCommonLines(restOfA, restOfB);
    [restOfA, restOfB] = [restOfA.subarray(skipped), restOfB.subarray(skipped)];
    if (restOfA.length === 0 && restOfB.length === 0) return distance;

    const order = orderOfFirstPaths(restOfA, restOfB);
    if (order <= 0) restOfA = restOfA.subarray(endOfLine(restOfA) + 1);
    if (order >= 0) restOfB = restOfB.subarray(endOfLine(restOfB) + 1);
  }
  return limit;
}

function lengthOfCommonLines(a: Buffer, b: Buffer): number {
  const length = Math.min(a.length, b.length);
  let at = 0;
  while (at + BLOCK_BYTES <= length && isSameBlock(a, b, at)) at += BLOCK_BYTES;
  while (at < length && a[at] === b[at]) at++;
  return at === 0 ? 0 : a.lastIndexOf(NEWLINE, at - 1) + 1;
}

function isSameBlock(a: Buffer, b: Buffer, at: number): boolean {
  return a.compare(b, at, at + BLOCK_BYTES, at, at + BLOCK_BYTES) === 0;
}

/** A manifest that has ended comes last. */
function orderOfFirstPaths(a: Buffer, b: Buffer): number {
  if (a.length === 0 || b.length === 0) return b.length - a.length;
  return Buffer.compare(a.subarray(PATH_AT, endOfLine(a)), b.subarray(PATH_AT, endOfLine(b)));
}

function endOfLine(bytes: Buffer): number {
  const end = bytes.indexOf(NEWLINE);
  return end === -1 ? bytes.length : end;
}
