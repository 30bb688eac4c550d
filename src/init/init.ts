import { ECOSYSTEMS } from "../ecosystems/checks.ts";
import { discover } from "../ecosystems/discovery/discover.ts";
import { ProjectFiles } from "../ecosystems/discovery/project-files.ts";
import { workTreeAround } from "../git/work-tree.ts";
import { type Edit, editRegistry, readForEditing, withEditLock } from "../project/edit-file.ts";
import { projectWith } from "../project/project.ts";
import { withExclusions, withNewTasks } from "../registry/edit/changes.ts";
import { decodeRegistry, parseRegistry } from "../registry/load.ts";
import { taskNamed } from "../registry/select.ts";
import { REGISTRY_PATH, type Registry } from "../registry/types.ts";
import { CheckpointError } from "../support/errors.ts";
import { commandLine } from "../support/text.ts";
import { registryStyle } from "./formatter-style.ts";
import { applyEdit, formatterEdits, type SettingsEdit } from "./formatters.ts";
import { type InitPlan, type PlannedTask, planInit } from "./init-plan.ts";
import {
  addIgnoreRules,
  firstRegistry,
  type GuideChange,
  ignoreRuleFor,
  missingIgnoreRules,
  plannedGuide,
  rootToSetUp,
  writeGuideIfAbsent,
} from "./scaffold.ts";

export interface InitOptions {
  workspaces?: boolean | undefined;
  dryRun?: boolean | undefined;
}

/** What `init` did or, in a dry run, would do. */
export interface InitReport extends InitPlan {
  version: 1;
  ok: true;
  root: string;
  executed: false;
  dryRun: boolean;
  /** Whether the registry is new. */
  created: boolean;
  state: string;
  evidence: string;
  added: (PlannedTask & { guide: GuideChange })[];
  /** The lines that join `.gitignore`. */
  ignored: string[];
  /** The settings of formatters that are told to leave our files alone. */
  edited: string[];
  /** How many tasks the registry then has. */
  taskCount: number;
}

/** Registers the checks that the project's files describe and the registry lacks. It starts none. */
export async function init(
  folder: string,
  env: NodeJS.ProcessEnv,
  { workspaces = false, dryRun = false }: InitOptions = {},
): Promise<InitReport> {
  const root = rootToSetUp(folder);
  const tree = await ProjectFiles.of(root, env);
  const discovery = discover(tree, ECOSYSTEMS, { workspaces });
  if (discovery.candidates.length === 0) await refuseStrayRegistry(root, env);

  const setUp = async (text: string | undefined): Promise<Edit<string, InitReport>> => {
    const before = text ?? firstRegistry(tree);
    const { plan, ownFolders } = await planInit(tree, discovery, parseRegistry(before));
    const style = registryStyle(tree, before);
    const contents = withExclusions(withNewTasks(before, plan.added, style), plan.excluded, style);
    const { registry } = projectWith(root, parseRegistry(contents), env);
    const formatters = formatterEdits(tree, discovery.seen, registry);
    const report: InitReport = {
      version: 1,
      ok: true,
      root,
      executed: false,
      dryRun,
      created: text === undefined,
      state: registry.state,
      evidence: registry.evidence,
      ...plan,
      added: plan.added.map((task) => ({ ...task, guide: plannedGuide(root, task.name) })),
      warnings: [...plan.warnings, ...(text === undefined ? formatters.warnings : [])],
      ignored: [
        ...(await missingIgnoreRules(tree, registry)),
        ...ownFolders.map((path) => `${ignoreRuleFor(path)}/`),
      ],
      edited: formatters.edits.map(({ path }) => path),
      taskCount: registry.tasks.size,
    };
    // The registry is written last, so that an `init` that is killed finds all still to do next time.
    if (!dryRun) await writeOtherFiles(report, registry, formatters.edits);
    return { contents, result: report };
  };

  if (dryRun) {
    const bytes = readForEditing(root, REGISTRY_PATH);
    return (await setUp(bytes && decodeRegistry(bytes))).result;
  }
  return withEditLock(root, () => editRegistry(root, setUp));
}

/** The guides, `.gitignore` and the formatters' settings. */
async function writeOtherFiles(
  { root, added, ignored }: InitReport,
  registry: Registry,
  edits: SettingsEdit[],
): Promise<void> {
  for (const { name } of added) await writeGuideIfAbsent(root, taskNamed(registry, name));
  await addIgnoreRules(root, ignored);
  for (const edit of edits) await applyEdit(root, edit);
}

/** An empty registry in a subfolder would hide the project's own from whoever works there. */
async function refuseStrayRegistry(root: string, env: NodeJS.ProcessEnv): Promise<void> {
  const top = workTreeAround(root)?.top ?? root;
  if (top === root || readForEditing(root, REGISTRY_PATH)) return;
  const { candidates } = discover(await ProjectFiles.of(top, env), ECOSYSTEMS, {
    workspaces: false,
  });
  if (candidates.length === 0) return;
  throw new CheckpointError(
    "usage",
    `No checks were found in ${root}, but there are some at the top of its repository. ` +
      `Run: ${commandLine(["checkpoint", "-C", top, "init"])}`,
  );
}
