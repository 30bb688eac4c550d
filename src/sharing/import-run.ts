import { existsSync } from "node:fs";
import { factsIn, type ListedRun, MISNAMED, runsAmong } from "../store/history.ts";
import {
  addAttachments,
  importPlaceholder,
  importRun,
  removePlaceholder,
} from "../store/imports.ts";
import type { Layout } from "../store/layout.ts";
import { isFinished, isPass, mayShareInputs, Precedence } from "../store/precedence.ts";
import type { RunRecord } from "../store/record.ts";
import { oldestFirst, type RunName } from "../store/run-names.ts";
import { listTombstones } from "../store/tombstones.ts";
import { DAY_MS } from "../support/duration.ts";
import { remembered } from "../support/memo.ts";
import type { RunProblem } from "./shared-run.ts";
import type { ReadableFolder } from "./source.ts";
import { placeholderName, type SourceRun, tagOf } from "./source-runs.ts";
import { ATTACHMENTS, type Validated, validateRun } from "./validate-run.ts";

export interface ImportOutcome {
  isImported: boolean;
  problem?: Pick<RunProblem, "code" | "message">;
}

/** Adds runs to one task's history. It keeps track of what is there, rather than list it for each. */
export class RunImporter {
  readonly #layout: Layout;
  readonly #task: string;
  /** By run id. */
  readonly #present = new Map<string, ListedRun>();
  /** By the random part of the run id. */
  readonly #placeholders = new Map<string, RunName>();
  readonly #tombstones: ListedRun[];
  readonly #failuresBySource = new Map<ReadableFolder, RunName[]>();

  constructor(layout: Layout, task: string, present: readonly ListedRun[]) {
    this.#layout = layout;
    this.#task = task;
    this.#tombstones = listTombstones(layout, layout.runs(task));
    for (const run of present) {
      if (run.isRejected) this.#placeholders.set(tagOf(run), run);
      else this.#present.set(run.runId, run);
    }
  }

  /** Checks one run from elsewhere, and stores either it or a placeholder. It overwrites no run. */
  async add(incoming: SourceRun): Promise<ImportOutcome> {
    const { name } = incoming;
    const held = this.#present.get(name.runId);
    if (held) return { isImported: await this.#complete(held, incoming) };

    const validated = await this.#validate(incoming);
    const code = validated.kind === "too-large" ? "too-large" : "damaged";
    if (validated.kind === "damaged" || (validated.kind !== "whole" && isPass(name))) {
      await this.#addPlaceholder(name, validated.cause);
      return leftOut(code, validated.cause);
    }

    const facts = factsIn(() => validated.record);
    const companions = validated.record.seen ? undefined : this.#companionsOf(incoming);
    const run: ListedRun = {
      ...name,
      ...facts,
      isImported: true,
      isRejected: false,
      arrivedWith: () => companions,
    };
    if (!isFinished(run)) {
      this.#removePlaceholder(name);
      return leftOut("unfinished", "a run that did not finish there decides nothing here");
    }
    if (isOrderedByWrongClock(run, validated.record)) {
      this.#removePlaceholder(name);
      return leftOut("dated-ahead", "an earlier release dated it more than a day ahead of now");
    }
    const tombstone = this.#tombstoneOverruling(run);
    if (tombstone) {
      return leftOut("overruled", `run ${tombstone.runId}, since pruned here, ended this pass`);
    }

    await importRun(this.#layout, this.#task, name, validated.files, companions);
    this.#present.set(run.runId, run);
    this.#removePlaceholder(name, { isImported: true });
    if (validated.kind === "whole") return { isImported: true };
    const message = `its outcome counts, though ${validated.cause}`;
    return { isImported: true, problem: { code, message } };
  }

  /** Gives an imported run the files that its first copy lacked, and says whether there were any. */
  async #complete(held: ListedRun, incoming: SourceRun): Promise<boolean> {
    if (!held.isImported || held.fileName !== incoming.name.fileName) return false;
    const lacking = ATTACHMENTS.filter(
      (kind) =>
        incoming.folder.sizes.has(`${held.runId}.${kind}`) &&
        !existsSync(this.#layout.runFile(this.#task, held.runId, kind)),
    ).map((kind) => `${held.runId}.${kind}`);
    if (lacking.length === 0) return false;
    const validated = await this.#validate(incoming);
    if (validated.kind === "damaged") return false;
    const found = [...validated.files.attachments].filter(([file]) => lacking.includes(file));
    await addAttachments(this.#layout, this.#task, new Map(found));
    return found.length > 0;
  }

  async #validate({ name, folder, source, fault }: SourceRun): Promise<Validated> {
    if (fault !== undefined) return { kind: "damaged", cause: fault };
    return validateRun(folder, this.#task, { name, mostBytes: source.mostRunBytes });
  }

  /** A pass without `seen` may have seen these: `push` sends failures along with their pass. */
  #companionsOf({ name, folder }: SourceRun): Set<string> {
    if (!isPass(name)) return new Set();
    const others = remembered(this.#failuresBySource, folder, () =>
      runsAmong([...folder.sizes.keys()]).filter((run) => !isPass(run)),
    );
    const earlier = others.filter((run) => mayShareInputs(run, name) && oldestFirst(run, name) < 0);
    return new Set(earlier.map(({ runId }) => runId));
  }

  #tombstoneOverruling(run: ListedRun): ListedRun | undefined {
    if (!isPass(run)) return undefined;
    const alike = this.#tombstones.filter(
      (tombstone) => mayShareInputs(tombstone, run) && tagOf(tombstone) !== tagOf(run),
    );
    if (alike.length === 0) return undefined;
    const precedence = new Precedence([...this.#present.values(), run].sort(oldestFirst));
    return alike.find((tombstone) => precedence.overrules(tombstone, run));
  }

  async #addPlaceholder(name: RunName, cause: string): Promise<void> {
    if (this.#placeholders.has(tagOf(name))) return;
    const placeholder = placeholderName(name, { isNameTrusted: cause !== MISNAMED });
    await importPlaceholder(this.#layout, this.#task, placeholder, cause);
    this.#placeholders.set(tagOf(name), placeholder);
  }

  #removePlaceholder(name: RunName, { isImported = false } = {}): void {
    const placeholder = this.#placeholders.get(tagOf(name));
    if (!placeholder) return;
    removePlaceholder(this.#layout, this.#task, placeholder, isImported ? name : undefined);
    this.#placeholders.delete(tagOf(name));
  }
}

/** A pass without `seen` is ordered by its number, so this one would lift failures yet to come. */
function isOrderedByWrongClock(run: RunName, { seen }: RunRecord): boolean {
  return isPass(run) && seen === undefined && run.order > Date.now() + DAY_MS;
}

function leftOut(code: RunProblem["code"], cause: string): ImportOutcome {
  return { isImported: false, problem: { code, message: `left out, because ${cause}` } };
}
