import { posix } from "node:path";
import { expandBraces } from "../registry/braces.ts";
import type { RootPath } from "../support/paths.ts";

/** One level of a pattern: a name, a wildcard, or null for `**`. */
export type Segment = string | RegExp | null;

interface Step {
  id: number;
  name: string | RegExp;
  /** Follows `**`, so it may match at any depth. */
  floats: boolean;
  next: Step | undefined;
}

const ANY_NAME = /(?:)/;
const NO_NAME = /[^\s\S]/;
/** Four times what file systems allow. */
const LONGEST_NAME = 1024;
/** A path of 4,096 bytes has no more. */
const MOST_LEVELS = 2048;
let stepCount = 0;

/**
 * Patterns, part-way along a path. Matching a level at a time lets a walk leave the folders where
 * nothing can match. A pattern that matches a folder matches everything in it.
 */
export class Glob {
  static readonly EVERYTHING = new Glob([], true);
  static readonly NOTHING = new Glob([], false);

  readonly #steps: readonly Step[];
  /** Whether the path so far matches. */
  readonly isMatched: boolean;

  private constructor(steps: readonly Step[], isMatched: boolean) {
    this.#steps = steps;
    this.isMatched = isMatched;
  }

  static of(patterns: readonly string[]): Glob {
    return Glob.ofSegments(patterns.flatMap(alternativesOf).map(segmentsOf));
  }

  static ofSegments(patterns: readonly (readonly Segment[])[]): Glob {
    const firstSteps = patterns.map(linkSteps).filter((step) => step !== undefined);
    return firstSteps.length < patterns.length ? Glob.EVERYTHING : new Glob(firstSteps, false);
  }

  /** Whether this path, or one below it, can match. */
  get isAlive(): boolean {
    return this.isMatched || this.#steps.length > 0;
  }

  /** Equal for two positions from which the same paths match. */
  get key(): string {
    return this.isMatched ? "*" : String(this.#steps.map(({ id }) => id).sort());
  }

  or(other: Glob): Glob {
    return new Glob(
      [...new Set([...this.#steps, ...other.#steps])],
      this.isMatched || other.isMatched,
    );
  }

  /** The same as `enter(name).isMatched`, without allocating: it runs for every file. */
  takes(name: string): boolean {
    if (this.isMatched) return true;
    for (const step of this.#steps) {
      if (!step.next && fits(step, name)) return true;
    }
    return false;
  }

  enter(name: string): Glob {
    if (this.isMatched || this.#steps.length === 0) return this;
    const steps = new Set<Step>();
    for (const step of this.#steps) {
      if (step.floats) steps.add(step);
      if (!fits(step, name)) continue;
      if (!step.next) return Glob.EVERYTHING;
      steps.add(step.next);
    }
    return new Glob([...steps], false);
  }

  at(path: RootPath): Glob {
    const names = path === "" ? [] : path.split("/");
    return names.reduce<Glob>((glob, name) => glob.enter(name), this);
  }

  matches(path: RootPath): boolean {
    return this.at(path).isMatched;
  }
}

export function splitEntries(entries: readonly string[]): { wanted: string[]; unwanted: string[] } {
  return {
    wanted: entries.filter((entry) => !entry.startsWith("!")),
    unwanted: entries.filter((entry) => entry.startsWith("!")).map((entry) => entry.slice(1)),
  };
}

/** Whether a path matches a plain entry, and none of those that start with `!`. */
export function matcherOf(entries: readonly string[]): (path: RootPath) => boolean {
  const { wanted, unwanted } = splitEntries(entries);
  const [yes, no] = [Glob.of(wanted), Glob.of(unwanted)];
  return (path) => yes.matches(path) && !no.matches(path);
}

/** An entry without braces, as the path that it names and the wildcards below that path. */
export interface Anchored {
  base: string;
  below: Segment[];
}

export function anchorsOf(entry: string): Anchored[] {
  return alternativesOf(entry).map((pattern) => {
    const names = pattern.split("/");
    const wildAt = names.findIndex((name) => /[*?]/.test(name));
    if (wildAt < 0) return { base: pattern, below: [] };
    const base = names.slice(0, wildAt).join("/") || (pattern.startsWith("/") ? "/" : "");
    return { base, below: segmentsOf(names.slice(wildAt).join("/")) };
  });
}

function alternativesOf(pattern: string): string[] {
  return expandBraces(pattern).map((alternative) => posix.normalize(alternative));
}

function segmentsOf(pattern: string): Segment[] {
  const names = pattern.split("/").filter((name) => name !== "" && name !== ".");
  if (names.filter((name) => name !== "**").length > MOST_LEVELS) return [NO_NAME];
  return names.map((name) => {
    if (name === "**") return null;
    return /[*?]/.test(name) ? wildcard(name) : name;
  });
}

function wildcard(name: string): RegExp {
  // As a regular expression, it could be too large to compile.
  if (name.replaceAll("*", "").length > LONGEST_NAME) return NO_NAME;
  const [first = "", ...rest] = name.split(/\*+/).map(fixedPart);
  const last = rest.pop();
  if (last === undefined) return new RegExp(`^${first}$`, "su");
  // A lookahead never backtracks, so `*a*a*a*a*b` stays linear.
  const middle = rest.map((part, index) => `(?=(.*?${part}))\\${index + 1}(?:)`).join("");
  return new RegExp(`^${first}${middle}.*${last}$`, "su");
}

function fixedPart(text: string): string {
  return text.replace(/[\\^$.+()[\]{}|]/g, "\\$&").replaceAll("?", ".");
}

function linkSteps(segments: readonly Segment[]): Step | undefined {
  // A final `**` means whatever the folder holds.
  const levels = segments.at(-1) === null ? [...segments, ANY_NAME] : segments;
  return levels.reduceRight<Step | undefined>((next, name, index) => {
    if (name === null) return next;
    return { id: stepCount++, name, floats: levels[index - 1] === null, next };
  }, undefined);
}

function fits({ name: expected }: Step, name: string): boolean {
  if (expected === ANY_NAME) return true;
  return typeof expected === "string" ? expected === name : expected.test(name);
}
