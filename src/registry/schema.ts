import * as z from "zod";
import { DURATION } from "../support/duration.ts";

export const TASK_NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._:-]{0,63}$/u;
export const NAME_RULE =
  "must start with a letter or digit, go on with those or . _ : - and have at most 64 characters";

const text = z.string().regex(/^[^\0]*$/, "must not contain a NUL character");
const filledText = text.min(1, "must not be empty");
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

export const expectSchema = z.strictObject({
  output: oneOrMore.optional(),
  forbid: oneOrMore.optional(),
  junit: oneOrMore.optional(),
  tap: z.union([z.literal(true), oneOrMore]).optional(),
  minTests: wholeNumber.optional(),
  maxSkipped: wholeNumber.optional(),
});

export const taskSchema = z.strictObject({
  argv,
  cwd: filledText.optional(),
  files: texts.min(1, "must not be empty; leave it out to cover every file").optional(),
  optionalFiles: texts.optional(),
  outputs: texts.optional(),
  allowRewrite: texts.optional(),
  normalizeEol: z.boolean().optional(),
  env: z.array(variable).optional(),
  setEnv: z.record(variable, text).optional(),
  tools: texts.optional(),
  needs: z.array(name).optional(),
  expect: expectSchema.optional(),
  timeout: duration.optional(),
  maxAge: duration.optional(),
  required: z.boolean().optional(),
  enabled: z.boolean().optional(),
  manual: z.boolean().optional(),
  description: z
    .string()
    .regex(/^[^\r\n]*$/, "must be one line")
    .optional(),
});

/** The shape of `checks/registry.json`. */
export const registrySchema = z.strictObject({
  $schema: z.string().optional(),
  tasks: z.record(name, z.union([argv, taskSchema])),
  profiles: z.record(name, z.array(name)).optional(),
  state: filledText.optional(),
  evidence: filledText.optional(),
  exclude: texts.optional(),
  secrets: z.array(variable).optional(),
  maxLogBytes: wholeNumber.min(1024, "must be at least 1024").optional(),
  keepRuns: wholeNumber.min(1, "must be at least 1").optional(),
});

export type RegistryFile = z.infer<typeof registrySchema>;
export type TaskFile = z.infer<typeof taskSchema>;
