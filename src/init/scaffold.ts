import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { ProjectFiles } from "../ecosystems/discovery/project-files.ts";
import { guidePath } from "../guides/files.ts";
import { guideTemplate } from "../guides/template.ts";
import { editFile } from "../project/edit-file.ts";
import { newRegistry, type Settings } from "../registry/edit/changes.ts";
import { jsonStyleOf } from "../registry/edit/format.ts";
import { existingFolder, findRoot } from "../registry/root.ts";
import type { Registry, Task } from "../registry/types.ts";
import { writeDurably } from "../store/durable.ts";
import { whyForeign } from "../store/evidence-folder.ts";
import { Layout } from "../store/layout.ts";
import { examineState } from "../store/state.ts";
import { CheckpointError } from "../support/errors.ts";
import { namesIn } from "../support/files.ts";
import { lstatAt } from "../support/optional-files.ts";
import type { DiskPath } from "../support/paths.ts";

// What `init` and `add` put around the tasks: the registry file, ignore rules and guides.

const INSTALLED_SCHEMA = "node_modules/checkpoint-runner/schema/registry.schema.json";
const USUAL_PLACES = { state: "state.json", evidence: "evidence" };
const OTHER_PLACES = { state: ".checkpoint/state.json", evidence: ".checkpoint/evidence" };

export interface GuideChange {
  path: string;
  /** False if a guide was there, which is then left as it is. */
  created: boolean;
}

/** The project that `folder` is in, or else `folder` itself. */
export function rootToSetUp(folder: string): string {
  return findRoot(folder) ?? existingFolder(folder);
}

/** A registry without tasks, laid out like the project's package.json. */
export function firstRegistry(tree: ProjectFiles): string {
  const { root } = tree;
  const settings: Settings = {};
  if (existsSync(join(root, INSTALLED_SCHEMA))) settings.$schema = `../${INSTALLED_SCHEMA}`;
  if (isTaken(new Layout(root, USUAL_PLACES))) {
    if (isTaken(new Layout(root, OTHER_PLACES))) throw noPlaceLeft();
    Object.assign(settings, OTHER_PLACES);
  }
  return newRegistry({ ...settings, shareWorktrees: true }, jsonStyleOf(tree.text("package.json")));
}

/** With no registry yet, any file there that a run did not write is the project's own. */
function isTaken(layout: Layout): boolean {
  const state = examineState(layout).kind;
  if (whyForeign(layout) !== undefined || (state !== "absent" && state !== "whole")) return true;
  const names = namesIn(layout.evidence);
  return !names.includes(".local") && state === "absent" && names.some((name) => name[0] !== ".");
}

function noPlaceLeft(): CheckpointError {
  return new CheckpointError(
    "foreign-data",
    "state.json or evidence holds other data, both here and in .checkpoint. Create " +
      'checks/registry.json with free paths: { "state": "…", "evidence": "…", "tasks": {} }',
  );
}

/** The lines that `.gitignore` lacks. Records that the project commits are left to it. */
export async function missingIgnoreRules(
  tree: ProjectFiles,
  registry: Registry,
): Promise<string[]> {
  const { state, evidence } = registry;
  const isCommitted = tree.tracked.some(
    (path) => path === state || path.startsWith(`${evidence}/runs/`),
  );
  if (isCommitted) return [];

  const rules: string[] = [];
  const isForeign = examineState(new Layout(tree.root, registry)).kind === "foreign";
  if (!isForeign && !(await tree.ignores(state))) {
    const rule = ignoreRuleFor(state);
    // The state itself, what a crash leaves of a write, and the copies that are set aside.
    rules.push(rule, `${rule}.[0-9]*`, `${rule}.damaged-*`);
  }
  if (!(await tree.ignores(`${evidence}/runs/`))) rules.push(`${ignoreRuleFor(evidence)}/`);
  return rules;
}

export function ignoreRuleFor(path: string): string {
  return `/${path.replace(/[\\*?[\]]| $/g, "\\$&")}`;
}

export async function addIgnoreRules(root: DiskPath, rules: string[]): Promise<void> {
  if (rules.length === 0) return;
  await editFile(root, ".gitignore", async (bytes) => ({
    contents: withLines(bytes, "# checkpoint's records and build folders", rules),
    result: undefined,
  }));
}

/** Appends those of the lines that the file lacks, and keeps every byte that it has. */
export function withLines(
  bytes: Buffer = Buffer.alloc(0),
  heading: string,
  lines: string[],
): Buffer {
  const old = bytes.toString();
  const present = new Set(old.split(/\r?\n/));
  const missing = lines.filter((line) => !present.has(line));
  if (missing.length === 0) return bytes;
  const eol = old.includes("\r\n") ? "\r\n" : "\n";
  const gap = old === "" ? "" : eol.repeat(old.endsWith("\n") ? 1 : 2);
  return Buffer.concat([bytes, Buffer.from(gap + [heading, ...missing, ""].join(eol))]);
}

/** A broken link counts as present, so that it is not overwritten. */
export function plannedGuide(root: DiskPath, task: string): GuideChange {
  const path = guidePath(task);
  return { path, created: !lstatAt(join(root, path)) };
}

export async function writeGuideIfAbsent(root: DiskPath, task: Task): Promise<void> {
  const { path, created } = plannedGuide(root, task.name);
  if (created) await writeDurably(join(root, path), guideTemplate(task, randomUUID()));
}
