/** About two seconds of reading. A job of 12 combinations, 15 lines and 10 variables costs 5,400. */
const MOST_WORK = 500_000;
const WORK_OF_A_LINE = 20;
/** In characters: `run: ${{ matrix.script }}` may stand for a whole script. */
const LEAST_ROOM = 8000;
const GROWTH_FACTOR = 4;

export const TOO_LARGE = "its file has too many jobs, steps and variables to be read whole";

/** Each line is read with each variable for each job of a matrix, so a short file could take minutes. */
export class Allowance {
  #left = MOST_WORK;

  /** Whether there is enough left for this job. */
  spend({ lines, variables }: { lines: number; variables: number }): boolean {
    const work = lines * (WORK_OF_A_LINE + variables);
    if (work > this.#left) return false;
    this.#left -= work;
    return true;
  }
}

/**
 * Says whether each next value may still be filled into `text`. Many references to one long value
 * would otherwise take gigabytes.
 */
export function roomForValuesIn(text: string): (value: string) => boolean {
  let left = LEAST_ROOM + text.length * GROWTH_FACTOR;
  return (value) => {
    if (value.length > left) return false;
    left -= value.length;
    return true;
  };
}

export function lineCount(script: string | undefined): number {
  return script?.split("\n").length ?? 1;
}
