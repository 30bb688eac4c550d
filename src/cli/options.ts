import { parseDuration } from "../support/duration.ts";
import { CheckpointError } from "../support/errors.ts";

/** A flag as yargs should read it, and the check that turns what it read into a typed value. */
export interface Option<T> {
  declaration: { valueCount: 0 | 1; describe: string; alias?: string | undefined };
  /** What help calls its value, as in `--timeout TIME`. */
  placeholder?: string | undefined;
  /** Which values it takes, where not any text will do: "one of md, html". */
  expected?: string | undefined;
  read(value: unknown, flag: string): T;
}

export type Values<O> = { [K in keyof O]: O[K] extends Option<infer T> ? T : never };

export type OptionSet = Record<string, Option<unknown>>;

/** A switch: on or off. `spellings.ts` has the ways to give it a value. */
export function flag(describe: string, alias?: string): Option<boolean> {
  const option = toggle(describe, alias);
  return { ...option, read: (value, flag) => option.read(value, flag) ?? false };
}

/** Undefined unless `--name` or `--no-name` is given. The last one counts. */
function toggle(describe: string, alias?: string): Option<boolean | undefined> {
  return {
    declaration: { valueCount: 0, describe, alias },
    read(value, flag) {
      const values: unknown[] = value === undefined ? [] : [value].flat();
      if (values.every((item) => typeof item === "boolean")) return values.at(-1);
      throw takesNoValue(flag);
    },
  };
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
    declaration: { valueCount: 1, describe, alias },
    read(value, flag) {
      const values: unknown[] = value === undefined ? [] : [value].flat();
      if (values.every((item): item is string => typeof item === "string" && item !== ""))
        return values;
      throw needsValue(flag);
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
    expected,
    read(value, flag) {
      const given = option.read(value, flag);
      if (given === undefined) return undefined;
      const result = parse(given);
      if (result !== undefined) return result;
      throw new CheckpointError("usage", `${flag} is "${given}", but must be ${expected}.`);
    },
  };
}

export function spelled(name: string): string {
  return name.length === 1 ? `-${name}` : `--${name}`;
}

export function needsValue(flag: string, option?: Option<unknown>): CheckpointError {
  const which = option?.expected ? `: ${option.expected}` : "";
  return new CheckpointError("usage", `${flag} needs a value${which}.`);
}

export function takesNoValue(flag: string): CheckpointError {
  return new CheckpointError("usage", `${flag} takes no value. Give it alone, or leave it out.`);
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
