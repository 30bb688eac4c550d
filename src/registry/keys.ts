import * as z from "zod";
import { DURATION } from "../support/duration.ts";
import type { Task } from "./types.ts";

// Every key of the registry. The schema, the fingerprint and the search for weakened checks are all
// made from these tables, so that a new key cannot be forgotten by one of them.

/** Which change of a key lets a check prove less. */
export type Weakening =
  | "never"
  /** A switch that now stands at `to`. */
  | { to: boolean; message: string }
  /** A list that has lost an item. */
  | "removal"
  /** By a comparison of its own, without which `gate/weakening` does not compile. */
  | "custom";

interface Key {
  schema: z.ZodType;
  weakenedBy: Weakening;
}

interface TaskKey extends Key {
  /** What it puts into the fingerprint: nothing at its default, so that older passes still hold. */
  voidsPassBy: ((task: Task) => unknown) | "never";
}

/** The keys of a table that have a comparison of their own. */
export type CustomKey<Table> = {
  [Name in keyof Table]: Table[Name] extends { weakenedBy: "custom" } ? Name : never;
}[keyof Table];

const text = z.string().regex(/^[^\0]*$/, "must not contain a NUL character");
/** Node's path functions take half a minute over 100,000 of them. */
const MOST_STEPS_UP = 100;
const filledText = text
  .min(1, "must not be empty")
  .refine(
    (value) => value.split(/\.\.[\\/]/, MOST_STEPS_UP + 2).length <= MOST_STEPS_UP + 1,
    `must not have "../" more than ${MOST_STEPS_UP} times`,
  );
const texts = z.array(filledText);
const oneOrMore = z.union([filledText, texts.min(1, "must not be empty")]);
const name = z.string();
const variable = z.string().regex(/^[^=\0]+$/, 'must be the name of a variable, without "="');
const duration = z
  .string('must be a duration in quotes, such as "90s" or "10m"')
  .regex(DURATION, 'must be a duration such as "500ms", "90s", "10m", "24h" or "7d"');
const wholeNumber = z.int("must be a whole number").min(0, "must not be negative");
const argv = z
  .array(text)
  .refine((words) => Boolean(words[0]), "must start with the program to run")
  .meta({ minItems: 1 });

/** As Node.js names them. A misspelt platform could never give a pass, and would run nowhere. */
const platform = z
  .string()
  .regex(
    /^(linux|darwin|win32|freebsd|openbsd|netbsd|sunos|aix|android)(-(x64|arm64|ia32|arm|ppc64|s390x|riscv64|loong64))?$/,
    'must be a system such as "linux", "darwin" or "win32", or one with a processor, such as "darwin-arm64" or "linux-x64"',
  );

const oneLine = z.string().regex(/^[^\r\n]*$/, "must be one line");
const flag = z.boolean().optional();

/** Each of them voids a pass, since the fingerprint holds all of `expect`. */
export const EXPECT_KEYS = {
  output: { schema: oneOrMore.optional(), weakenedBy: "custom" },
  forbid: { schema: oneOrMore.optional(), weakenedBy: "custom" },
  junit: { schema: oneOrMore.optional(), weakenedBy: "custom" },
  tap: { schema: z.union([z.literal(true), oneOrMore]).optional(), weakenedBy: "custom" },
  trx: { schema: oneOrMore.optional(), weakenedBy: "custom" },
  retries: { schema: flag, weakenedBy: "custom" },
  minTests: { schema: wholeNumber.optional(), weakenedBy: "custom" },
  maxSkipped: { schema: wholeNumber.optional(), weakenedBy: "custom" },
} as const satisfies Record<string, Key & { weakenedBy: "never" | "custom" }>;

export const expectSchema = schemaOf(EXPECT_KEYS);

export const rebuildSchema = z
  .strictObject({
    incremental: texts.optional(),
    remove: texts.optional(),
    setEnv: z.record(variable, text).optional(),
  })
  .refine(({ remove, setEnv }) => remove ?? setEnv, 'must have "remove" or "setEnv"');

export const TASK_KEYS = {
  argv: { schema: argv, voidsPassBy: (task) => task.argv, weakenedBy: "custom" },
  cwd: {
    schema: filledText.optional(),
    voidsPassBy: ({ cwd }) => (cwd === "." ? undefined : cwd),
    weakenedBy: "custom",
  },
  files: {
    schema: texts.min(1, "must not be empty; leave it out to cover every file").optional(),
    voidsPassBy: ({ files }) => (files.join() === "**" ? undefined : asSet(files)),
    weakenedBy: "custom",
  },
  optionalFiles: {
    schema: texts.optional(),
    voidsPassBy: items("optionalFiles"),
    weakenedBy: "custom",
  },
  outputs: { schema: texts.optional(), voidsPassBy: items("outputs"), weakenedBy: "custom" },
  allowRewrite: {
    schema: texts.optional(),
    voidsPassBy: items("allowRewrite"),
    weakenedBy: "custom",
  },
  normalizeEol: {
    schema: flag,
    voidsPassBy: (task) => task.normalizeEol || undefined,
    weakenedBy: {
      to: true,
      message: "normalizeEol was turned on, so line endings no longer count",
    },
  },
  env: { schema: z.array(variable).optional(), voidsPassBy: items("env"), weakenedBy: "custom" },
  setEnv: {
    schema: z.record(variable, text).optional(),
    voidsPassBy: (task) => asMap(task.setEnv),
    weakenedBy: "custom",
  },
  tools: { schema: texts.optional(), voidsPassBy: items("tools"), weakenedBy: "removal" },
  needs: { schema: z.array(name).optional(), voidsPassBy: items("needs"), weakenedBy: "custom" },
  expect: {
    schema: expectSchema.optional(),
    voidsPassBy: (task) => asMap(task.expect),
    weakenedBy: "custom",
  },
  clean: {
    schema: flag,
    voidsPassBy: "never",
    weakenedBy: {
      to: false,
      message: "clean was turned off, so a pass in the working tree counts",
    },
  },
  trackEnvironment: {
    schema: flag,
    voidsPassBy: "never",
    weakenedBy: {
      to: false,
      message: "trackEnvironment was turned off, so another toolchain or install keeps its pass",
    },
  },
  platforms: {
    schema: z.array(platform).min(1, "must not be empty; leave it out for any platform").optional(),
    voidsPassBy: "never",
    weakenedBy: "custom",
  },
  rebuild: {
    schema: rebuildSchema.optional(),
    voidsPassBy: ({ rebuild }) => rebuild && asMap(rebuild),
    weakenedBy: "custom",
  },
  timeout: { schema: duration.optional(), voidsPassBy: "never", weakenedBy: "never" },
  maxAge: { schema: duration.optional(), voidsPassBy: "never", weakenedBy: "custom" },
  required: {
    schema: flag,
    voidsPassBy: "never",
    weakenedBy: { to: false, message: "it was required, and is now optional" },
  },
  enabled: {
    schema: flag,
    voidsPassBy: "never",
    weakenedBy: { to: false, message: "it was disabled" },
  },
  manual: {
    schema: flag,
    voidsPassBy: "never",
    weakenedBy: { to: true, message: "it was made manual, so checkpoint run passes over it" },
  },
  description: { schema: oneLine.optional(), voidsPassBy: "never", weakenedBy: "never" },
} as const satisfies Record<string, TaskKey>;

export const taskSchema = schemaOf(TASK_KEYS);
export const removedSchema = taskSchema.pick({ argv: true, cwd: true });

/** None is in a fingerprint itself. Some void a pass through the files or variables that count. */
export const REGISTRY_KEYS = {
  $schema: { schema: z.string().optional(), weakenedBy: "never" },
  tasks: { schema: z.record(name, z.union([argv, taskSchema])), weakenedBy: "custom" },
  removed: {
    schema: z.record(name, z.union([argv, removedSchema])).optional(),
    weakenedBy: "never",
  },
  profiles: { schema: z.record(name, z.array(name)).optional(), weakenedBy: "custom" },
  state: { schema: filledText.optional(), weakenedBy: "custom" },
  evidence: { schema: filledText.optional(), weakenedBy: "custom" },
  exclude: { schema: texts.optional(), weakenedBy: "custom" },
  secrets: { schema: z.array(variable).optional(), weakenedBy: "custom" },
  maxLogBytes: {
    schema: wholeNumber.min(1024, "must be at least 1024").optional(),
    weakenedBy: "never",
  },
  shareWorktrees: { schema: flag, weakenedBy: "never" },
  keepRuns: { schema: wholeNumber.min(1, "must be at least 1").optional(), weakenedBy: "never" },
} as const satisfies Record<string, Key & { weakenedBy: "never" | "custom" }>;

/** The shape of `checks/registry.json`. */
export const registrySchema = schemaOf(REGISTRY_KEYS);

export type RegistryFile = z.infer<typeof registrySchema>;
export type TaskFile = z.infer<typeof taskSchema>;

type Shape<Table extends Record<string, Key>> = {
  -readonly [Name in keyof Table]: Table[Name]["schema"];
};

function schemaOf<Table extends Record<string, Key>>(
  table: Table,
): z.ZodObject<Shape<Table>, z.core.$strict> {
  const schemas = Object.entries(table).map(([key, { schema }]) => [key, schema]);
  return z.strictObject(Object.fromEntries(schemas) as Shape<Table>);
}

type ListKey = { [Name in keyof Task]: Task[Name] extends string[] ? Name : never }[keyof Task];

function items(key: ListKey): (task: Task) => unknown {
  return (task) => asSet(task[key]);
}

function asSet(list: string[]): string[] | undefined {
  return list.length > 0 ? list.toSorted() : undefined;
}

/** The order of a list inside it means nothing. */
function asMap(values: object): object | undefined {
  const entries = Object.entries(values).map(([key, value]) => [
    key,
    Array.isArray(value) ? value.toSorted() : value,
  ]);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
