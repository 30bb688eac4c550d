import { join } from "node:path";
import { getNodeValue } from "jsonc-parser";
import { secretsOf } from "../capture/capture.ts";
import { locateProgram } from "../capture/command.ts";
import { maskText } from "../capture/mask.ts";
import { ProjectFiles } from "../ecosystems/discovery/project-files.ts";
import { requireInsideRoot } from "../inputs/containment.ts";
import { DiskTree } from "../inputs/disk-tree.ts";
import { childEnvironment } from "../inputs/variables.ts";
import { editRegistry, withEditLock } from "../project/edit-file.ts";
import { type Project, projectWith } from "../project/project.ts";
import { keysOfTask, withoutRemoval, withTask } from "../registry/edit/changes.ts";
import { nodeAt } from "../registry/edit/splice.ts";
import { expectSchema, type TaskFile } from "../registry/keys.ts";
import { parseRegistry } from "../registry/load.ts";
import { taskNamed } from "../registry/select.ts";
import {
  type Expect,
  isTaskName,
  NAME_RULE,
  REGISTRY_PATH,
  type Registry,
  type Task,
} from "../registry/types.ts";
import { CheckpointError } from "../support/errors.ts";
import { shorten } from "../support/text.ts";
import {
  addIgnoreRules,
  firstRegistry,
  type GuideChange,
  missingIgnoreRules,
  plannedGuide,
  rootToSetUp,
  writeGuideIfAbsent,
} from "./scaffold.ts";

export interface AddRequest {
  name: string;
  definition: TaskFile;
  /** Replace a task of that name. */
  force: boolean;
}

export interface AddReport {
  version: 1;
  ok: true;
  root: string;
  executed: false;
  task: string;
  argv: string[];
  cwd: string;
  enabled: boolean;
  replaced: boolean;
  /** The keys that the replaced task had, and the new one has not. */
  dropped: string[];
  /** What a run must show. A task that is replaced keeps it. */
  expect: Expect;
  guide: GuideChange;
  warnings: string[];
}

/** Registers one task, and creates the registry if there is none. It starts nothing. */
export async function addTask(
  folder: string,
  env: NodeJS.ProcessEnv,
  request: AddRequest,
): Promise<AddReport> {
  const root = rootToSetUp(folder);
  const name = request.name.normalize();
  if (!isTaskName(name)) {
    throw new CheckpointError("usage", `The name "${shorten(name, 80)}" ${NAME_RULE}.`);
  }

  return withEditLock(root, async () => {
    const { project, rules, ...change } = await editRegistry(root, async (text) => {
      const tree = text === undefined ? await ProjectFiles.of(root) : undefined;
      const before = tree ? firstRegistry(tree) : (text ?? "");
      const { contents, registry, ...change } = register(before, { ...request, name });
      await requireInsideRoot(new DiskTree(root), root, taskNamed(registry, name));
      const project = projectWith(root, registry, env);
      const rules = tree ? await missingIgnoreRules(tree, registry) : [];
      return { contents, result: { project, rules, ...change } };
    });

    const task = taskNamed(project.registry, name);
    const guide = plannedGuide(root, name);
    await writeGuideIfAbsent(root, task);
    await addIgnoreRules(root, rules);
    const secrets = secretsOf(project, task);
    return {
      version: 1,
      ok: true,
      root,
      executed: false,
      task: name,
      argv: task.argv.map((word) => maskText(word, secrets)),
      cwd: task.cwd,
      enabled: task.enabled,
      ...change,
      expect: task.expect,
      guide,
      warnings: warningsAbout(project, task, secrets),
    };
  });
}

function register(
  text: string,
  { name, definition, force }: AddRequest,
): { contents: string; registry: Registry; replaced: boolean; dropped: string[] } {
  const old = parseRegistry(text).tasks.get(name);
  if (old && !force) {
    const message = `${name} is already in ${REGISTRY_PATH}. Add --force to replace it.`;
    throw new CheckpointError("task-exists", message);
  }

  // No flag sets most of `expect`, and without it the check would prove less.
  const written = nodeAt(text, ["tasks", name, "expect"]);
  const expect = {
    ...expectSchema.parse(written ? getNodeValue(written) : {}),
    ...definition.expect,
  };
  const task = {
    ...definition,
    expect: Object.keys(expect).length > 0 ? expect : undefined,
    // Replacing a task must not let it run where it could not before.
    ...(old?.manual && { manual: true }),
    ...(old?.enabled === false && { enabled: false }),
  };
  const contents = withTask(withoutRemoval(text, name), name, task);
  const kept = keysOfTask(contents, name);
  const dropped = old ? keysOfTask(text, name).filter((key) => !kept.includes(key)) : [];
  return { contents, registry: parseRequest(contents), replaced: Boolean(old), dropped };
}

/** The mistake is in the request, so a line of a file that was never written would not help. */
function parseRequest(text: string): Registry {
  try {
    return parseRegistry(text);
  } catch (error) {
    if (!(error instanceof CheckpointError)) throw error;
    throw new CheckpointError("usage", error.message.replace(/^\S+ /, "Nothing was added: "));
  }
}

function warningsAbout({ root, env }: Project, task: Task, secrets: string[]): string[] {
  const warnings: string[] = [];
  const cwd = join(root, task.cwd);
  const program = locateProgram({ argv: task.argv, cwd, env: childEnvironment(root, task, env) });
  if (program.kind !== "found") {
    warnings.push(`It cannot start yet: ${maskText(program.cause, secrets)}.`);
  }
  if (task.argv.some((word) => maskText(word, secrets) !== word)) {
    warnings.push(
      `Its command holds a secret, which is now in ${REGISTRY_PATH}. Have the check read a variable instead.`,
    );
  }
  return warnings;
}
