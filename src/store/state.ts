import * as z from "zod";
import { REGISTRY_PATH } from "../registry/types.ts";
import { CheckpointError, causeOf } from "../support/errors.ts";
import { readIfPresent } from "../support/files.ts";
import { nestsTooDeeply } from "../support/json-depth.ts";
import { chunksOf, holdsExactly } from "../support/pieces.ts";
import { decodeText, shorten } from "../support/text.ts";
import { writeDurably } from "./durable.ts";
import type { Layout } from "./layout.ts";
import { lockHolder, withLock } from "./lock.ts";
import { describeHolder, liveness } from "./owner.ts";
import { conforms, type StateEntry, stateEntrySchema } from "./record.ts";
import { removeTemporaryState } from "./temporary-files.ts";

export const STATE_VERSION = 1;
const LOCK_WAIT_MS = 30_000;
const LARGEST_STATE = 256 * 2 ** 20;

export interface State {
  /** The latest run of each task. */
  tasks: Map<string, StateEntry>;
  /** Top-level fields that a later release added. */
  others: Record<string, unknown>;
}

export type StateFile =
  | { kind: "absent" }
  | { kind: "whole"; state: State }
  | { kind: "damaged"; cause: string }
  | { kind: "newer"; version: number }
  | { kind: "foreign"; cause: string };

const outlineSchema = z.looseObject({
  version: z.int().positive(),
  tasks: z.record(z.string(), z.unknown()),
});

/** The bytes that this process last read or wrote. A run of 500 tasks would parse them 1,000 times. */
let lastSeen: { pieces: Buffer[]; state: State } | undefined;
const ENCODED = new WeakMap<StateEntry, { name: string; bytes: Buffer }>();

export function emptyState(): State {
  return { tasks: new Map(), others: {} };
}

export function readState(layout: Layout): State {
  const file = examineState(layout);
  if (file.kind === "absent") return emptyState();
  if (file.kind === "whole") return file.state;
  throw stateError(layout, file);
}

export function examineState(layout: Layout): StateFile {
  if (lastSeen && holdsExactly(layout.state, lastSeen.pieces)) {
    return { kind: "whole", state: copyOf(lastSeen.state) };
  }
  try {
    const bytes = readIfPresent(layout.state, { mostBytes: LARGEST_STATE });
    if (!bytes) return { kind: "absent" };
    const file = examineText(decodeText(bytes));
    if (file.kind === "whole") lastSeen = { pieces: [bytes], state: copyOf(file.state) };
    return file;
  } catch (error) {
    return { kind: "foreign", cause: causeOf(error) };
  }
}

/** Callers change the map, and never a record in it. */
function copyOf({ tasks, others }: State): State {
  return { tasks: new Map(tasks), others };
}

function examineText(text: string): StateFile {
  try {
    return examineJson(JSON.parse(text));
  } catch {
    if (/^<{7} /m.test(text)) return { kind: "damaged", cause: "it has merge conflict markers" };
    const isBlank = /^[\s\0]*$/.test(text);
    return { kind: "damaged", cause: isBlank ? "it is empty" : "it is not valid JSON" };
  }
}

function examineJson(json: unknown): StateFile {
  if (!conforms(outlineSchema, json)) {
    // A later format may keep its tasks elsewhere, but not without saying which it is.
    const version = z.object({ version: z.int() }).safeParse(json).data?.version ?? 0;
    const hasTasks = typeof json === "object" && json !== null && "tasks" in json;
    if (version > STATE_VERSION && hasTasks) return { kind: "newer", version };
    return { kind: "foreign", cause: 'it has no "version" and "tasks" of ours' };
  }
  const { version, tasks: entries, ...others } = json;
  if (version > STATE_VERSION) return { kind: "newer", version };
  if (nestsTooDeeply(json)) return { kind: "damaged", cause: "it nests too deeply" };

  const tasks = new Map<string, StateEntry>();
  for (const [name, entry] of Object.entries(entries)) {
    if (!conforms(stateEntrySchema, entry)) {
      const field = stateEntrySchema.safeParse(entry).error?.issues[0]?.path[0];
      const fault = field ? `has no valid "${String(field)}"` : "is no object";
      const cause = `the record of ${JSON.stringify(shorten(name, 100))} ${fault}`;
      return { kind: "damaged", cause };
    }
    tasks.set(name, entry);
  }
  return { kind: "whole", state: { tasks, others } };
}

export function stateError(
  { statePath }: Layout,
  file: Exclude<StateFile, { kind: "absent" | "whole" }>,
): CheckpointError {
  const moveOurs = `set "state" in ${REGISTRY_PATH} to another path, such as ".checkpoint/state.json"`;
  switch (file.kind) {
    case "damaged":
      return new CheckpointError(
        "invalid-state",
        `${statePath} is damaged: ${file.cause}. To set it aside and rebuild it, run: checkpoint repair`,
      );
    case "newer":
      return new CheckpointError(
        "newer-state",
        `${statePath} has format version ${file.version}, and this release reads ${STATE_VERSION}. ` +
          `Upgrade checkpoint-runner. If another tool owns the file, ${moveOurs}.`,
      );
    case "foreign":
      return new CheckpointError(
        "foreign-data",
        `${statePath} cannot be used as checkpoint's state: ${file.cause}. It was left alone; ${moveOurs}.`,
      );
  }
}

/** Reads, changes and replaces the state under its lock, so that no writer loses another's record. */
export function updateState(
  layout: Layout,
  change: (state: State) => void,
  signal?: AbortSignal,
): Promise<void> {
  const update = async (): Promise<void> => {
    const state = readState(layout);
    change(state);
    await writeState(layout, state);
  };
  return withStateLock(layout, update, signal);
}

export function writeState(layout: Layout, state: State): Promise<void> {
  const pieces = piecesOf(state);
  lastSeen = { pieces, state: copyOf(state) };
  return writeDurably(layout.state, () => chunksOf(pieces));
}

/** As `JSON.stringify` would lay it out, but a record that stays is not encoded again. */
function piecesOf({ tasks, others }: State): Buffer[] {
  const outline = JSON.stringify({ version: STATE_VERSION, ...others, tasks: {} }, null, 2);
  const [first, ...rest] = [...tasks].map(([name, entry]) => encoded(name, entry));
  if (!first) return [Buffer.from(`${outline}\n`)];
  const opening = Buffer.from(`${outline.slice(0, outline.lastIndexOf("{}"))}{`);
  return [opening, first.subarray(",".length), ...rest, Buffer.from("\n  }\n}\n")];
}

/** One task's lines, after a comma. */
function encoded(name: string, entry: StateEntry): Buffer {
  const known = ENCODED.get(entry);
  if (known?.name === name) return known.bytes;
  const record = JSON.stringify(entry, null, 2).replaceAll("\n", "\n    ");
  const bytes = Buffer.from(`,\n    ${JSON.stringify(name)}: ${record}`);
  ENCODED.set(entry, { name, bytes });
  return bytes;
}

/** `signal` ends the wait for another holder. */
export async function withStateLock<T>(
  layout: Layout,
  work: () => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  const earlier = lockHolder(layout.stateLock);
  // A holder that exited normally is dead too, but has released the lock and left no temporary file.
  const hasDied =
    earlier && liveness(earlier) === "dead" && lockHolder(layout.stateLock)?.id === earlier.id;
  const result = await withLock(layout.stateLock, { waitMs: LOCK_WAIT_MS, signal }, () => {
    if (hasDied) removeTemporaryState(layout, earlier);
    return work();
  });
  if (result.kind === "done") return result.value;
  const who = describeHolder(result.holder);
  throw new CheckpointError(
    "locked",
    `${layout.statePath} is locked by ${who}. If that is gone, run: checkpoint repair --unlock`,
  );
}
