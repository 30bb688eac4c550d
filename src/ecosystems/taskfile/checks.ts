import * as z from "zod";
import {
  listOfValid,
  optionalText,
  readYaml,
  tableOfValid,
  textTable,
  unreadable,
} from "../discovery/documents.ts";
import { oncePerFolder } from "../discovery/project-files.ts";
import { recipeProposal } from "../discovery/roles.ts";
import type { Ecosystem } from "../discovery/types.ts";
import { type Command, commandsIn, folderAt } from "../shell/parse.ts";

const FILE = /^[Tt]askfile(\.dist)?\.ya?ml$/;

const step = z.object({ cmd: optionalText, task: optionalText, vars: z.unknown().optional() });
const steps = (key: "cmd" | "task"): z.ZodType<z.infer<typeof step>[]> =>
  listOfValid(z.preprocess((item) => (typeof item === "string" ? { [key]: item } : item), step));
const fields = z.object({
  cmd: optionalText,
  cmds: steps("cmd"),
  deps: steps("task"),
  dir: optionalText,
  vars: textTable,
  internal: z.boolean().catch(false),
  watch: z.boolean().catch(false),
  prompt: z.unknown().optional(),
});
const taskSchema = z.preprocess(
  (task) => (typeof task === "string" || Array.isArray(task) ? { cmds: task } : task),
  fields,
);
const taskfileSchema = z.object({
  vars: textTable,
  includes: tableOfValid(z.unknown()),
  tasks: tableOfValid(taskSchema),
});

const taskfileIn = oncePerFolder((folder) => {
  const [file] = folder.matching(FILE);
  return file ? readYaml(folder.text(file), taskfileSchema) : undefined;
});

export const TASKFILE: Ecosystem = {
  manifest: FILE,

  propose(folder) {
    const [file] = folder.matching(FILE);
    if (!file) return {};
    const [taskfile, source] = [taskfileIn(folder), folder.fromRoot(file)];
    if (!taskfile) return { warnings: [unreadable(source)] };
    const names = Object.keys(taskfile.tasks).filter(
      (name) => name !== "default" && !taskfile.tasks[name]?.internal,
    );
    const reason = "an included Taskfile is not read";
    return {
      proposals: names.map((name) =>
        recipeProposal(["task"], name, { folder: folder.path, source }),
      ),
      skipped: Object.keys(taskfile.includes).map((name) => ({
        name: `${name}:*`,
        source,
        reason,
      })),
    };
  },

  recipeOf([program, ...args], folder) {
    const taskfile = program === "task" ? taskfileIn(folder) : undefined;
    if (!taskfile) return undefined;
    const run = (name: string): Command => ({ words: ["task", name], folder: folder.path });
    const [name = "default", ...others] = args.filter((word) =>
      Object.hasOwn(taskfile.tasks, word),
    );
    if (others.length > 0) return { commands: [name, ...others].map(run), isWrapper: true };
    const task = taskfile.tasks[name];
    if (!task || (name === "default" && args.some((word) => /^\w/.test(word) && word !== name)))
      return undefined;

    const values = new Map(Object.entries({ CLI_ARGS: "", ...taskfile.vars, ...task.vars }));
    const filled = (text: string): string =>
      text.replace(
        /\{\{(.{0,200}?)\}\}/g,
        (_, key: string) => values.get(key.trim().replace(/^\./, "")) ?? "$TASK_VALUE",
      );
    const all = [...task.deps, ...task.cmds, { cmd: task.cmd, task: undefined, vars: undefined }];
    const home = folderAt(folder.path, filled(task.dir ?? "."));
    return {
      name,
      // Otherwise Task skips what its `sources` or `status` call up to date.
      argv: ["task", "--force", ...args.filter((word) => word !== "--force")],
      commands: all.flatMap((each) =>
        each.task ? run(each.task) : commandsIn(filled(each.cmd ?? ""), home),
      ),
      isIndivisible: all.some(
        (each) => each.vars !== undefined || taskfile.tasks[each.task ?? ""]?.internal,
      ),
      obstacle:
        task.watch || task.prompt !== undefined ? "it watches, or asks before it runs" : undefined,
    };
  },
};
