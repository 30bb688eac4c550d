import type { Options } from "yargs";
import { parseDuration } from "../support/duration.ts";
import { CheckpointError } from "../support/errors.ts";

/** A flag as yargs should read it, and the check that turns what it read into a typed value. */
export interface Option<T> {
  declaration: Options;
  /** What help calls its value, as in `--timeout TIME`. */
  placeholder?: string | undefined;
  read(value: unknown, flag: string): T;
}

export type Values<O> = { [K in keyof O]: O[K] extends Option<infer T> ? T : never };

export function flag(describe: string, alias?: string): Option<boolean> {
  return { declaration: { type: "boolean", describe, alias }, read: (value) => value === true };
}

/** Undefined unless `--name` or `--no-name` is given. */
function toggle(describe: string): Option<boolean | undefined> {
  const read = (value: unknown): boolean | undefined =>
    value === undefined ? undefined : value === true;
  return { declaration: { type: "boolean", describe }, read };
}

export function text(
  placeholder: string,
  describe: string,
  alias?: string,
): Option<string | undefined> {
  const repeatable = list(placeholder, describe, alias);
  return {
    ...repeatable,
    read(value, flag) {
      const [first, ...others] = repeatable.read(value, flag);
      if (others.length > 0) throw new CheckpointError("usage", `${flag} can be given only once.`);
      return first;
    },
  };
}

/** May be given several times. */
export function list(placeholder: string, describe: string, alias?: string): Option<string[]> {
  return {
    placeholder,
    declaration: { type: "string", describe, alias },
    read(value, flag) {
      const values: unknown[] = value === undefined ? [] : [value].flat();
      if (values.every((item): item is string => typeof item === "string" && item !== ""))
        return values;
      throw new CheckpointError("usage", `${flag} needs a value.`);
    },
  };
}

export function wholeNumber(
  describe: string,
  least: number,
  alias?: string,
): Option<number | undefined> {
  return parsed(text("N", describe, alias), `a whole number of at least ${least}`, (value) =>
    /^\d{1,15}$/.test(value) && Number(value) >= least ? Number(value) : undefined,
  );
}

/** In milliseconds. */
export function duration(describe: string): Option<number | undefined> {
  return parsed(text("TIME", describe), "a duration such as 500ms, 90s, 10m or 24h", parseDuration);
}

export function choice<T extends string>(
  placeholder: string,
  describe: string,
  choices: readonly T[],
): Option<T | undefined> {
  const expected = `one of ${choices.join(", ")}`;
  return parsed(text(placeholder, `${describe}: ${choices.join(", ")}`), expected, (value) =>
    choices.find((candidate) => candidate === value),
  );
}

function parsed<T>(
  option: Option<string | undefined>,
  expected: string,
  parse: (value: string) => T | undefined,
): Option<T | undefined> {
  return {
    ...option,
    read(value, flag) {
      const given = option.read(value, flag);
      if (given === undefined) return undefined;
      const result = parse(given);
      if (result !== undefined) return result;
      throw new CheckpointError("usage", `${flag} is "${given}", but must be ${expected}.`);
    },
  };
}

export const profileOption = text(
  "NAME",
  "Demand this profile's tasks (or set CHECKPOINT_PROFILE)",
);
export const guideProfileOption = text(
  "NAME",
  "Prefer this profile's guides (or set CHECKPOINT_PROFILE)",
);

export const GLOBAL_OPTIONS = {
  C: text("DIR", "Start in this folder"),
  json: flag("Print one JSON document"),
  color: toggle("Force colour on, or off with --no-color"),
  help: flag("Show help", "h"),
  version: flag("Show the version"),
};
