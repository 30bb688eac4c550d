import { posix } from "node:path";
import { CheckpointError } from "../../support/errors.ts";
import { count } from "../../support/text.ts";
import type { Folder } from "../discovery/project-files.ts";
import { recipeProposal } from "../discovery/roles.ts";
import type { Context, Ecosystem, Found, Proposal } from "../discovery/types.ts";
import { commandsIn } from "../shell/parse.ts";
import { linkScripts } from "./link.ts";
import {
  lacksDependencies,
  type Package,
  packageManagerOf,
  unreadablePackage,
} from "./package-json.ts";
import { JAVASCRIPT_PROGRAMS } from "./programs.ts";
import { scriptRecipe, withoutLauncher } from "./recipes.ts";
import { workspaceAround, workspaceAt } from "./workspaces.ts";

/** The package manager runs these by itself. */
const LIFECYCLE = /^((pre|post)?(install|pack|version|publish)|prepare|prepublishOnly)$/;

export const JAVASCRIPT: Ecosystem = {
  manifest: /^package\.json$/,
  programs: JAVASCRIPT_PROGRAMS,
  recipeOf: scriptRecipe,
  unwrap: withoutLauncher,
  propose,
  link: linkScripts,
};

function propose(folder: Folder, context: Context): Found {
  const workspace = workspaceAt(folder);
  const { members = [] } = workspace ?? {};
  const warnings = [...(workspace?.warnings ?? [])];
  if (!workspace && folder.has("package.json")) warnings.push(unreadablePackage(folder));
  if (context.workspaces && folder.path === "." && members.length === 0)
    throw noWorkspaces(warnings);
  // A workspace's root proposes for its packages, wherever they lie.
  if (!workspace || (members.length === 0 && workspaceAround(folder))) return { warnings };

  const source = folder.fromRoot("package.json");
  const isLeftOutBy = (top: Folder): boolean =>
    Boolean(workspaceAt(top)?.leftOut.matches(posix.relative(top.path, folder.path)));
  if (folder.upToRoot().some(isLeftOutBy)) {
    return {
      skipped: [{ name: `${folder.path}/`, source, reason: "its workspace leaves it out" }],
    };
  }

  const { root } = workspace;
  const proposals = [root, ...members].flatMap(scriptsOf);
  if (proposals.some(({ origin }) => origin !== "none") && lacksDependencies(root)) {
    warnings.push(
      `The dependencies of ${source} are not installed. First run: ${packageManagerOf(root)} install`,
    );
  }
  if (members.length > 0 && !context.workspaces && folder.path === ".") {
    warnings.push(
      `To give ${count(members.length, "workspace package")} their own checks, run: checkpoint init --workspaces`,
    );
  }
  return { proposals: [...proposals, ...formatCheckOf(root)], warnings };
}

function scriptsOf(pkg: Package): Proposal[] {
  const { folder, scripts } = pkg;
  const isHook = (name: string): boolean =>
    /^(pre|post)/.test(name) && scripts.has(name.replace(/^(pre|post)/, ""));
  const place = { folder: folder.path, source: folder.fromRoot("package.json") };
  return [...scripts.keys()]
    .filter((name) => !isHook(name) && !LIFECYCLE.test(name))
    .sort()
    .map((name) => recipeProposal(["npm", "run"], name, place));
}

/** Where the only script for the formatter rewrites files, the same command that only checks them. */
function formatCheckOf({ folder, scripts }: Package): Proposal[] {
  const isChecked = [...scripts.values()].some((body) =>
    /\bprettier\b.* (--check|-c|-l)\b|\bbiome ci\b/.test(body),
  );
  const [command, ...others] = commandsIn(
    scripts.get("format") ?? scripts.get("fmt") ?? "",
    folder.path,
  );
  const [program, ...args] = command?.words ?? [];
  const rest = args.filter((word) => !/^(--write|-w|--fix|--unsafe|--apply)$/.test(word));
  if (!command || others.length > 0 || isChecked || rest.length === args.length) return [];
  if (program !== "prettier" && program !== "biome") return [];
  const words =
    program === "biome" ? [program, "format", ...rest.slice(1)] : [program, "--check", ...rest];
  const source = folder.fromRoot("package.json");
  return [{ name: "format:check", command: { ...command, words }, origin: "guess", source }];
}

function noWorkspaces(warnings: string[]): CheckpointError {
  const advice =
    'List them under "workspaces" in package.json or in pnpm-workspace.yaml, or leave out --workspaces.';
  return new CheckpointError(
    "usage",
    ["No workspace packages were found.", ...warnings, advice].join(" "),
  );
}
