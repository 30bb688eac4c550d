import * as z from "zod";
import type {
  OpenOptions,
  ReportOptions,
  RunOptions,
  StatusOptions,
  VerifyOptions,
} from "./types.ts";

/** Fails to compile unless the schema has exactly the keys of the public type. */
type ShapeOf<T> = { [K in keyof Required<T>]: z.ZodType<T[K]> };

const word = z.string().regex(/^[^\0]+$/, "must be text that is not empty");
const text = word.optional();
const texts = z.array(word).optional();
const flag = z.boolean().optional();
const positive = z.int().min(1).optional();
const signal = z.instanceof(AbortSignal).optional();
const isFunction = (value: unknown): boolean => typeof value === "function";
const isEnvironment = (value: unknown): boolean =>
  typeof value === "object" &&
  value !== null &&
  Object.values(value).every((item) => item === undefined || typeof item === "string");

export const folderSchema = z.union([word, z.instanceof(URL)], "must be a path or a file URL");

export const openOptions = z.strictObject({
  // Not a record to zod, which would refuse `process.env` for being no plain object.
  env: z.custom<OpenOptions["env"]>(isEnvironment, "must map names to strings").optional(),
} satisfies ShapeOf<OpenOptions>);

export const statusOptions = z.strictObject({
  tasks: texts,
  profile: text,
  wait: flag,
  signal,
} satisfies ShapeOf<StatusOptions>);

export const verifyOptions = z
  .strictObject({
    ...statusOptions.shape,
    rev: text,
    staged: flag,
    clean: flag,
    base: text,
    scope: texts,
    requireBaseline: flag,
    strict: flag,
    allow: texts,
    signers: text,
  } satisfies ShapeOf<VerifyOptions>)
  .refine(({ rev, staged }) => !staged || rev === undefined, "Give either rev or staged");

export const runOptions = z.strictObject({
  ...statusOptions.shape,
  all: flag,
  withNeeds: flag,
  clean: flag,
  staged: flag,
  rev: text,
  keep: flag,
  bail: flag,
  jobs: positive,
  timeoutMs: positive,
  onEvent: z.custom<RunOptions["onEvent"]>(isFunction, "must be a function").optional(),
} satisfies ShapeOf<RunOptions>);

export const reportOptions = z.strictObject({
  profile: text,
  base: text,
  diff: flag,
  signal,
} satisfies ShapeOf<ReportOptions>);
