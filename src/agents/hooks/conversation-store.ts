import { join } from "node:path";
import * as z from "zod";
import { snapshotSchema } from "../../gate/weakening/snapshot.ts";
import { Layout } from "../../store/layout.ts";
import { conforms } from "../../store/record.ts";
import { cacheFolder } from "../../support/cache-folder.ts";
import { readJsonIfIntact } from "../../support/files.ts";
import { fileNameOf, newestFirst, writeBounded } from "./bounded-folder.ts";

const conversationSchema = z.object({
  /** Counts the writes, so that the newest copy is known whatever the clock says. */
  revision: z.number(),
  /** The project when the conversation began. Null marks what is not known. */
  baseline: z.object({
    commit: z.string().nullable(),
    registry: snapshotSchema.nullable(),
    /** Where the start is not known: the starting registry of the conversation before this one. */
    inherited: snapshotSchema.optional(),
    digest: z.string().nullable(),
    /** For `--scope`. A large one is kept only if the start had that flag. */
    manifest: z.string().nullable(),
  }),
  /** Set until the user is told that there was nothing to compare the registry with. */
  owesNotice: z.boolean().optional(),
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

  constructor(root: string, conversationId: string, env: NodeJS.ProcessEnv) {
    const cache = cacheFolder(env);
    this.#fileName = fileNameOf(root, conversationId);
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

  /** The conversation that was last active in this root, which a fork most likely came from. */
  readLatest(layout: Layout): ConversationState | undefined {
    try {
      const [latest] = newestFirst(layout.conversations);
      const json = latest && readJsonIfIntact(latest.location);
      return conforms(conversationSchema, json) ? json : undefined;
    } catch {
      return undefined;
    }
  }

  /** Returns whether the next hook will find it. */
  write(conversation: ConversationState, layout: Layout | undefined): boolean {
    const text = JSON.stringify({ ...conversation, revision: conversation.revision + 1 });
    const project = layout ?? this.#layoutInUse();
    const isInProject =
      project !== undefined && writeBounded(project.conversations, this.#fileName, text, project);
    const isInCache = this.#cache !== undefined && writeBounded(this.#cache, this.#fileName, text);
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
}
