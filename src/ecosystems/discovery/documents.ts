import { parse as parseToml } from "smol-toml";
import { parse as parseYaml, type Tags } from "yaml";
import * as z from "zod";

// Other tools' settings are read leniently: a field of an unexpected shape counts as absent.

const MOST_STRAY_BRACKETS = 2000;
const YAML_OPTIONS = {
  logLevel: "error",
  prettyErrors: false,
  merge: true,
  maxAliasCount: 5000,
  // To find a repeated key, the parser compares each with all the others.
  uniqueKeys: false,
} as const;

export const optionalText = z.string().optional().catch(undefined);
export const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);
export const texts = listOfValid(z.string());
export const textTable = tableOfValid(scalar);

/** The items that fit. A single item counts as a list of one. */
export function listOfValid<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  const valid = (value: unknown): T[] =>
    [value].flat(3).flatMap((each) => item.safeParse(each).data ?? []);
  return z.unknown().optional().transform(valid);
}

/** The entries that fit. */
export function tableOfValid<T>(item: z.ZodType<T>): z.ZodType<Record<string, T>> {
  const valid = ([key, value]: [string, unknown]): [string, T][] => {
    const parsed = item.safeParse(value);
    return parsed.success ? [[key, parsed.data]] : [];
  };
  return z
    .record(z.string(), z.unknown())
    .catch({})
    .transform((table) => Object.fromEntries(Object.entries(table).flatMap(valid)));
}

/** Undefined if the text is not valid, or is not of this shape. */
export function readYaml<T>(
  text: string,
  schema: z.ZodType<T>,
  customTags: Tags = [],
): T | undefined {
  // The parser makes an error for each stray bracket, and 200,000 of them take it half a minute.
  const amountOf = (brackets: RegExp): number => text.match(brackets)?.length ?? 0;
  if (Math.abs(amountOf(/[[{]/g) - amountOf(/[\]}]/g)) > MOST_STRAY_BRACKETS) return undefined;
  try {
    return schema.safeParse(parseYaml(text, { ...YAML_OPTIONS, customTags })).data;
  } catch {
    return undefined;
  }
}

export function readToml<T>(text: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.safeParse(parseToml(text)).data;
  } catch {
    return undefined;
  }
}

export function unreadable(path: string): string {
  return `${path} could not be read, so the checks in it are not known.`;
}
