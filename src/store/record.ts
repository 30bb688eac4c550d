import * as z from "zod";
import { canonicalJson, sha256 } from "../support/digest.ts";
import { environmentSchema } from "./environment.ts";
import { ownerSchema } from "./owner.ts";
import type { ReasonCode } from "./reason-codes.ts";

export const STATUSES = ["passed", "pending", "failed", "unverified", "running"] as const;
export type Status = (typeof STATUSES)[number];

/** The run's place in the order of its task's runs, and a random part. */
const RUN_ID = /^\d{1,15}-[0-9a-f]{8}$/;

const text = z.string();
const textOrNull = text.nullable();
const texts = z.array(text);
const amount = z.number();
const hashes = z.record(text, textOrNull);
const digests = z.record(text, text);

const reasonSchema = z.looseObject({
  /** Any text is read: `verdictOf` takes a code of a later release for a doubt. */
  code: text as z.ZodType<ReasonCode>,
  message: text,
  added: texts.optional(),
  removed: texts.optional(),
  modified: texts.optional(),
  paths: texts.optional(),
  names: texts.optional(),
  /** What would cure it, where running again will not. */
  hint: text.optional(),
  /** For `stale-install`: the command that mends it. `folder` is relative to the root. */
  install: z.looseObject({ argv: texts, folder: text }).optional(),
});

const testCountsSchema = z.looseObject({
  total: amount,
  passed: amount,
  failed: amount,
  errored: amount,
  skipped: amount,
});

/** The fields that every record in `state.json` has. */
export const stateEntrySchema = z.looseObject({
  runId: text,
  argv: texts,
  cwd: text,
  status: z.enum(STATUSES),
  result: z.enum(["passed", "failed", "unverified"]).nullable(),
  exitCode: amount.nullable(),
  signal: textOrNull,
  startedAt: text,
  checkedAt: textOrNull,
  durationMs: amount.nullable(),
  files: texts,
  beforeHashes: hashes,
  hashes,
  fingerprint: textOrNull,
  log: text,
  logHash: textOrNull,
  tests: testCountsSchema.nullable(),
});

/** One run. Later releases may add fields, and readers keep those that they do not know. */
export const runRecordSchema = z.looseObject({
  ...stateEntrySchema.shape,
  runId: text.regex(RUN_ID),
  task: text,
  /** What was wrong with the run itself, whatever has changed since. */
  reasons: z.array(reasonSchema),
  failures: z.array(z.looseObject({ name: text, message: text, rerun: text.optional() })),
  errorLines: texts.optional(),
  /** `hash` is null where the runner named no test, and there is no file. */
  testList: z
    .looseObject({ hash: textOrNull, unnamed: z.looseObject({ passed: amount, skipped: amount }) })
    .optional(),
  reports: z.array(z.looseObject({ path: text, hash: text })),
  logBytes: amount.nullable(),
  logOmittedBytes: amount,
  manifestHash: textOrNull,
  basis: z
    .looseObject({ definition: digests, inputs: text, env: hashes, tools: hashes, needs: digests })
    .nullable(),
  git: z.looseObject({ commit: textOrNull, branch: textOrNull }),
  platform: text.regex(/^[a-z0-9]+-[a-z0-9]+$/),
  /** Ids of the earlier runs on these inputs that it knew of. They order it, rather than a clock. */
  seen: texts.optional(),
  /** Set if it ran in a copy that held only its inputs. */
  clean: z.boolean().optional(),
  /** `commit` or `index` if the copy was made from that, and not from the working tree. */
  copiedFrom: text.optional(),
  /** Null if the task did not track it. */
  environment: environmentSchema.nullable().optional(),
  outputs: z.looseObject({ digest: text, files: z.record(text, amount) }).optional(),
  warnings: z.array(z.looseObject({ code: text, message: text })).optional(),
  owner: ownerSchema.optional(),
  /** SHA-256 of all other fields. It shows an edit, though anyone could compute a new one. */
  seal: text,
});

export type Reason = z.infer<typeof reasonSchema>;
export type StateEntry = z.infer<typeof stateEntrySchema>;
export type RunRecord = z.infer<typeof runRecordSchema>;

/** Zod's copy would lose a file named `__proto__`, so callers keep the value that they checked. */
export function conforms<T>(schema: z.ZodType<T>, value: unknown): value is T {
  return schema.safeParse(value, { jitless: true }).success;
}

export function sealed(record: RunRecord): RunRecord {
  return { ...record, seal: sha256(sealedText(record)) };
}

export function isSealIntact(record: RunRecord): boolean {
  return record.seal === sha256(sealedText(record));
}

/** What the seal and a signature cover. It does not depend on layout or key order. */
export function sealedText(record: RunRecord): string {
  return canonicalJson({ ...record, seal: undefined });
}

/** Whether `state.json` says what history says. Fields that others add to it do not matter. */
export function agrees(entry: StateEntry, record: RunRecord): boolean {
  return Object.keys(record).every(
    (key) => canonicalJson(entry[key]) === canonicalJson(record[key]),
  );
}
