import { lstatSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { snapshotSchema } from "../../gate/weakening/snapshot.ts";
import { prepareFolders } from "../../store/evidence-folder.ts";
import { Layout } from "../../store/layout.ts";
import { conforms } from "../../store/record.ts";
import { cacheFolder } from "../../support/cache-folder.ts";
import { digestOf } from "../../support/digest.ts";
import { namesIn, readJsonIfIntact } from "../../support/files.ts";

const MOST_FILES = 200;
const MOST_BYTES = 64 * 2 ** 20;
const FILE_NAME = /^[0-9a-f]{32}\.json(\.\d+)?$/;

const conversationSchema = z.object({
  /** Counts the writes, so that the newest copy is known whatever the clock says. */
  revision: z.number(),
  /** The project when the conversation began. Null marks what is not known. */
  baseline: z.object({
    commit: z.string().nullable(),
    registry: snapshotSchema.nullable(),
    digest: z.string().nullable(),
    /** For `--scope`. A large one is kept only if the start had that flag. */
    manifest: z.string().nullable(),
  }),
  tally: z.object({
    /** How many times in a row the agent was sent back. */
    blocks: z.number(),
    /** Whether the latest answer let the agent stop. */
    hasEnded: z.boolean(),
    /** Whether the single block for a root in which nothing has changed was given. */
    hasSaidUnchanged: z.boolean(),
  }),
});

export type ConversationState = z.infer<typeof conversationSchema>;
export type Baseline = ConversationState["baseline"];
export type BlockCount = ConversationState["tally"];

export function newConversation(baseline: Baseline): ConversationState {
  return { revision: 0, baseline, tally: { blocks: 0, hasEnded: true, hasSaidUnchanged: false } };
}

/**
 * What the hooks remember of one conversation in one root. It is kept beside the evidence, with a
 * copy in the user's cache: that one is found without a registry, outlives a moved or deleted
 * evidence folder, and can be written from a read-only checkout.
 */
export class ConversationStore {
  readonly #fileName: string;
  readonly #defaultLayout: Layout;
  readonly #cache: string | undefined;

  /** `conversationId` is outside text, so only its digest names a file. */
  constructor(root: string, conversationId: string, env: NodeJS.ProcessEnv) {
    const cache = cacheFolder(env);
    this.#fileName = `${digestOf([root, conversationId]).slice(0, 32)}.json`;
    this.#defaultLayout = new Layout(root, { state: "state.json", evidence: "evidence" });
    this.#cache = cache && join(cache, "conversations");
  }

  /** A damaged copy counts as none. */
  read(layout?: Layout): ConversationState | undefined {
    const folders = new Set([
      layout?.conversations,
      this.#defaultLayout.conversations,
      this.#cache,
    ]);
    const copies = [...folders].flatMap((folder) => this.#readFrom(folder) ?? []);
    return copies.sort((a, b) => b.revision - a.revision)[0];
  }

  /** Returns whether the next hook will find it. */
  write(conversation: ConversationState, layout: Layout | undefined): boolean {
    const text = JSON.stringify({ ...conversation, revision: conversation.revision + 1 });
    const project = layout ?? this.#layoutInUse();
    const isInProject =
      project !== undefined && this.#writeTo(project.conversations, text, project);
    const isInCache = this.#cache !== undefined && this.#writeTo(this.#cache, text);
    return isInProject || isInCache;
  }

  /** Without a registry, `evidence/` may be anybody's: write there only if we did before. */
  #layoutInUse(): Layout | undefined {
    return this.#readFrom(this.#defaultLayout.conversations) ? this.#defaultLayout : undefined;
  }

  #readFrom(folder: string | undefined): ConversationState | undefined {
    const json = folder && readJsonIfIntact(join(folder, this.#fileName));
    return conforms(conversationSchema, json) ? json : undefined;
  }

  #writeTo(folder: string, text: string, layout?: Layout): boolean {
    const file = join(folder, this.#fileName);
    try {
      if (layout) prepareFolders(layout, folder);
      else mkdirSync(folder, { recursive: true, mode: 0o700 });
      removeOldest(folder);
      writeFileSync(`${file}.${process.pid}`, text, { flag: "wx", mode: 0o600 });
      renameSync(`${file}.${process.pid}`, file);
      return true;
    } catch {
      return false;
    }
  }
}

/** Makes room for one more file. */
function removeOldest(folder: string): void {
  const names = namesIn(folder).filter((name) => FILE_NAME.test(name));
  const files = names.flatMap((name) => {
    const location = join(folder, name);
    const stats = lstatSync(location, { throwIfNoEntry: false });
    return stats?.isFile() ? [{ location, size: stats.size, time: stats.mtimeMs }] : [];
  });
  const newestFirst = files.sort((a, b) => b.time - a.time);
  let bytes = 0;
  for (const [index, { location, size }] of newestFirst.entries()) {
    bytes += size;
    const isTooMuch = index + 1 >= MOST_FILES || (index > 0 && bytes > MOST_BYTES);
    if (isTooMuch) rmSync(location, { force: true });
  }
}
