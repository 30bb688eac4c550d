import * as z from "zod";
import { parseLeniently } from "../../support/jsonc.ts";
import { commandLine } from "../../support/text.ts";
import { optionalText, tableOfValid, texts } from "../discovery/documents.ts";
import { type Folder, oncePerFolder } from "../discovery/project-files.ts";
import { recipeProposal } from "../discovery/roles.ts";
import type { Ecosystem, Found, Proposal, Recipe } from "../discovery/types.ts";
import { commandsIn } from "../shell/parse.ts";

const FILE = /^deno\.jsonc?$/;
const TEST_FILE = /(^|[/._])test\.m?[jt]sx?$/;

const taskSchema = z.preprocess(
  (task) => (typeof task === "string" ? { command: task } : task),
  z.object({ command: optionalText, dependencies: texts }),
);
const settingsSchema = z.object({ tasks: tableOfValid(taskSchema) }).catch({ tasks: {} });

const tasksIn = oncePerFolder((folder) => {
  const [file] = folder.matching(FILE);
  const { tasks } = settingsSchema.parse(file && parseLeniently(folder.text(file)));
  return new Map(Object.entries(tasks));
});

export const DENO: Ecosystem = { manifest: FILE, propose, recipeOf };

function propose(folder: Folder): Found {
  const [file] = folder.matching(FILE);
  if (!file) return {};
  const place = { folder: folder.path, source: folder.fromRoot(file) };
  const tasks = [...tasksIn(folder).keys()].map((name) =>
    recipeProposal(["deno", "task"], name, place),
  );
  // Beside a package.json the file may only serve to publish, and a workspace's root tests its members.
  const isOwnProject = !folder
    .upToRoot()
    .some(
      (each) => each.has("package.json") || (each !== folder && each.matching(FILE).length > 0),
    );
  const test: Proposal = {
    name: "test",
    command: { words: ["deno", "test"], folder: folder.path },
    origin: "default",
    source: place.source,
  };
  const hasTests = isOwnProject && folder.matching(TEST_FILE).length > 0;
  return { proposals: [...tasks, ...(hasTests ? [test] : [])] };
}

function recipeOf(
  [program, action, name = "", ...args]: string[],
  folder: Folder,
): Recipe | undefined {
  const task = program === "deno" && action === "task" ? tasksIn(folder).get(name) : undefined;
  if (!task) return undefined;
  return {
    name,
    commands: [
      ...task.dependencies.map((other) => ({
        words: ["deno", "task", other],
        folder: folder.path,
      })),
      ...commandsIn(`${task.command ?? ""} ${commandLine(args)}`, folder.path),
    ],
  };
}
