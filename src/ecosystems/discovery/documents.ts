import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import * as z from "zod";

// Other tools' settings are read leniently: a field of an unexpected shape counts as absent.

export const optionalText = z.string().optional().catch(undefined);
export const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);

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
export function readYaml<T>(text: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.safeParse(
      parseYaml(text, { logLevel: "error", merge: true, maxAliasCount: 5000 }),
    ).data;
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
