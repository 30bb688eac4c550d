import { existsSync } from "node:fs";
import { stepsAmong, textOf } from "./calls.ts";
import { whyCallsAreNoCheck, whyCommandsAreNoCheck, whyNameIsNoCheck } from "./not-checks.ts";
import type { Call, Proposal } from "./types.ts";

type Calls = [Call, ...Call[]];

/** Why the command must not be a task, or would fail as one although the project is sound. */
export function obstacleTo(proposal: Proposal, calls: Calls): string | undefined {
  if (proposal.own) return proposal.obstacle;
  const [first, ...started] = calls;
  return (
    (first.recipe?.commands.length === 0 ? first.recipe.obstacle : undefined) ??
    whyNameIsNoCheck(first.recipe?.name ?? "") ??
    whyCommandsAreNoCheck(textOf(calls)) ??
    // Without their launchers, as `uvx ruff format` shows its program.
    whyCommandsAreNoCheck(
      stepsAmong(calls)
        .map(({ line }) => line)
        .join("\n"),
    ) ??
    whyCallsAreNoCheck(
      started.flatMap(({ recipe }) => (recipe?.isWrapper ? [] : (recipe?.name ?? []))),
    ) ??
    proposal.obstacle ??
    calls.map((call) => obstacleIn(call, call !== first)).find(Boolean) ??
    (first.command.needsShell ? "it needs a shell, or values that only CI has" : undefined) ??
    (first.folder.files.length === 0 ? "its folder is not part of the project" : undefined)
  );
}

/** A program that the command starts, and that this machine lacks. */
export function missingProgram(argv: string[], calls: Calls): string | undefined {
  const [first, ...started] = calls;
  const [program = ""] = argv;
  // Like its dependencies, a package's manager may still have to be installed.
  const isPackageScript = first.recipe !== undefined && /^(npm|pnpm|yarn|bun)$/.test(program);
  if (!isPackageScript && !first.folder.hasProgram(program)) return program;
  if (first.program?.isInstalled?.(first) === false) return nameOf(first);

  // Before `npm install`, nothing can be told of what its scripts start.
  const isAwaitingInstall = ({ folder }: Call): boolean =>
    folder.has("package.json") &&
    !folder.upToRoot().some((above) => existsSync(above.location("node_modules")));
  const missing = stepsAmong(started).find((call) => {
    const [name = ""] = call.words;
    const mayNotRun = call.command.needsShell && !call.command.hasOnlyGlobs;
    // A path may be built first, and a conditional command may never run.
    if (!/^[\w+-]+$/.test(name) || mayNotRun || isAwaitingInstall(call)) return false;
    return !(call.program?.isInstalled?.(call) ?? call.folder.hasProgram(name));
  });
  return missing && nameOf(missing);
}

function obstacleIn(call: Call, isInRecipe: boolean): string | undefined {
  const ofPrograms = call.programs.map((program) => program.obstacle?.(call, isInRecipe));
  return call.recipe?.obstacle ?? ofPrograms.find(Boolean);
}

/** `cargo nextest` is a program of its own, and `ruff check` is not. */
function nameOf({ words, folder }: Call): string {
  const [program = "", subcommand = ""] = words;
  const isPlugin = folder.hasProgram(program) && /^[a-z][\w-]*$/.test(subcommand);
  return isPlugin ? `${program} ${subcommand}` : program;
}
