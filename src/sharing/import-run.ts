import { existsSync } from "node:fs";
import { join } from "node:path";
import { type ListedRun, listRuns, MISNAMED } from "../store/history.ts";
import {
  addAttachments,
  importPlaceholder,
  importRun,
  removePlaceholder,
} from "../store/imports.ts";
import type { Layout } from "../store/layout.ts";
import { listTombstones } from "../store/tombstones.ts";
import { countsElsewhere, overrules } from "../verdict/deciding-run.ts";
import type { RunProblem } from "./shared-run.ts";
import { placeholderName, type SourceRun, tagOf } from "./source-runs.ts";
import { ATTACHMENTS, type Validated, validateRun } from "./validate-run.ts";

export interface ImportOutcome {
  isImported: boolean;
  problem?: Pick<RunProblem, "code" | "message">;
}

/** Checks one run from elsewhere, and stores either it or a placeholder. It overwrites no run. */
export async function importFromSource(
  layout: Layout,
  task: string,
  incoming: SourceRun,
): Promise<ImportOutcome> {
  const { name } = incoming;
  const present = listRuns(layout, task);
  const held = present.find(({ runId, isRejected }) => runId === name.runId && !isRejected);
  if (held) return { isImported: await complete(layout, task, held, incoming) };

  const validated = await validate(task, incoming);
  const placeholder = present.find((run) => run.isRejected && tagOf(run) === tagOf(name));
  const code = validated.kind === "too-large" ? "too-large" : "damaged";
  if (validated.kind === "damaged" || (validated.kind !== "whole" && name.outcome === "passed")) {
    const place = placeholderName(name, { isNameTrusted: validated.cause !== MISNAMED });
    if (!placeholder) await importPlaceholder(layout, task, place, validated.cause);
    return leftOut(code, validated.cause);
  }

  if (!countsElsewhere(name)) {
    if (placeholder) removePlaceholder(layout, task, placeholder);
    return leftOut("unfinished", "a run that did not finish there decides nothing here");
  }
  const overruling = listTombstones(layout, layout.runs(task)).find(
    (run) => tagOf(run) !== tagOf(name) && overrules(run, name, [...present, name]),
  );
  if (overruling)
    return leftOut("overruled", `run ${overruling.runId}, since pruned here, ended this pass`);

  await importRun(layout, task, name, validated.files);
  if (placeholder) removePlaceholder(layout, task, placeholder, name);
  if (validated.kind === "whole") return { isImported: true };
  const message = `its outcome counts, though ${validated.cause}`;
  return { isImported: true, problem: { code, message } };
}

/** Gives an imported run the files that its first copy lacked, and says whether there were any. */
async function complete(
  layout: Layout,
  task: string,
  held: ListedRun,
  incoming: SourceRun,
): Promise<boolean> {
  if (!held.isImported || held.fileName !== incoming.name.fileName) return false;
  const lacking = ATTACHMENTS.map((kind) => `${held.runId}.${kind}`).filter(
    (file) => incoming.folder.sizes.has(file) && !existsSync(join(layout.runs(task), file)),
  );
  if (lacking.length === 0) return false;
  const validated = await validate(task, incoming);
  if (validated.kind === "damaged") return false;
  const found = [...validated.files.attachments].filter(([file]) => lacking.includes(file));
  await addAttachments(layout, task, new Map(found));
  return found.length > 0;
}

async function validate(
  task: string,
  { name, folder, source, fault }: SourceRun,
): Promise<Validated> {
  if (fault !== undefined) return { kind: "damaged", cause: fault };
  return validateRun(folder, task, { name, mostBytes: source.mostRunBytes });
}

function leftOut(code: RunProblem["code"], cause: string): ImportOutcome {
  return { isImported: false, problem: { code, message: `left out, because ${cause}` } };
}
