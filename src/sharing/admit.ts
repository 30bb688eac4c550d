import { existsSync } from "node:fs";
import { join } from "node:path";
import { forgottenRuns } from "../store/forgotten.ts";
import { type ListedRun, listRuns, MISNAMED } from "../store/history.ts";
import { addCompanions, importRun, importStandIn, removeStandIn } from "../store/imports.ts";
import type { Layout } from "../store/layout.ts";
import { overrules } from "../store/retention.ts";
import { COMPANIONS, type Examined, examineRun } from "./examine.ts";
import { type Offer, standInName, tagOf } from "./offers.ts";
import { countsElsewhere, type RunProblem } from "./shared-run.ts";

export interface Admission {
  isImported: boolean;
  problem?: Pick<RunProblem, "code" | "message">;
}

/** Checks one run from elsewhere, and stores either it or a stand-in. It overwrites no run. */
export async function admit(layout: Layout, task: string, offer: Offer): Promise<Admission> {
  const { name } = offer;
  const present = listRuns(layout, task);
  const held = present.find(({ runId, isRejected }) => runId === name.runId && !isRejected);
  if (held) return { isImported: await complete(layout, task, held, offer) };

  const examined = await examine(task, offer);
  const standIn = present.find((run) => run.isRejected && tagOf(run) === tagOf(name));
  const code = examined.kind === "too-large" ? "too-large" : "damaged";
  if (examined.kind === "damaged" || (examined.kind !== "whole" && name.outcome === "passed")) {
    const place = standInName(name, { isNameTrusted: examined.cause !== MISNAMED });
    if (!standIn) await importStandIn(layout, task, place, examined.cause);
    return leftOut(code, examined.cause);
  }

  if (!countsElsewhere(name)) {
    if (standIn) removeStandIn(layout, task, standIn);
    return leftOut("unfinished", "a run that did not finish there decides nothing here");
  }
  const end = forgottenRuns(layout, layout.runs(task)).find(
    (run) => tagOf(run) !== tagOf(name) && overrules(run, name, [...present, name]),
  );
  if (end) return leftOut("overruled", `run ${end.runId}, since pruned here, ended this pass`);

  await importRun(layout, task, name, examined.files);
  if (standIn) removeStandIn(layout, task, standIn, name);
  if (examined.kind === "whole") return { isImported: true };
  const message = `its outcome counts, though ${examined.cause}`;
  return { isImported: true, problem: { code, message } };
}

/** Gives an imported run the files that its first copy lacked, and says whether there were any. */
async function complete(
  layout: Layout,
  task: string,
  held: ListedRun,
  offer: Offer,
): Promise<boolean> {
  if (!held.isImported || held.fileName !== offer.name.fileName) return false;
  const lacking = COMPANIONS.map((kind) => `${held.runId}.${kind}`).filter(
    (file) => offer.shelf.sizes.has(file) && !existsSync(join(layout.runs(task), file)),
  );
  if (lacking.length === 0) return false;
  const examined = await examine(task, offer);
  if (examined.kind === "damaged") return false;
  const found = [...examined.files.companions].filter(([file]) => lacking.includes(file));
  await addCompanions(layout, task, new Map(found));
  return found.length > 0;
}

async function examine(task: string, { name, shelf, source, fault }: Offer): Promise<Examined> {
  if (fault !== undefined) return { kind: "damaged", cause: fault };
  return examineRun(shelf, task, { name, mostBytes: source.mostRunBytes });
}

function leftOut(code: RunProblem["code"], cause: string): Admission {
  return { isImported: false, problem: { code, message: `left out, because ${cause}` } };
}
