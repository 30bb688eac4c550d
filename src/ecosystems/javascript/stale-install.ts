import { dirname, join } from "node:path";
import { statAt } from "../../support/optional-files.ts";
import type { DiskPath } from "../../support/paths.ts";
import { withoutRepeats } from "../../support/text.ts";
import type { InstallQuestion, StaleInstall } from "../environment-types.ts";
import { readBunLock } from "./lockfiles/bun.ts";
import { mismatches } from "./lockfiles/mismatches.ts";
import { readNpmLock } from "./lockfiles/npm.ts";
import { readPnpmLock } from "./lockfiles/pnpm.ts";
import type { LockGraph } from "./lockfiles/types.ts";
import { readYarnLock } from "./lockfiles/yarn.ts";
import { installersOf } from "./packages.ts";

interface LockfileKind {
  name: string;
  manager: string;
  read(text: string, folder: DiskPath): LockGraph;
}

const KINDS: LockfileKind[] = [
  { name: "bun.lock", manager: "bun", read: readBunLock },
  { name: "pnpm-lock.yaml", manager: "pnpm", read: readPnpmLock },
  { name: "yarn.lock", manager: "yarn", read: readYarnLock },
  { name: "npm-shrinkwrap.json", manager: "npm", read: readNpmLock },
  { name: "package-lock.json", manager: "npm", read: readNpmLock },
];

interface Lockfile {
  kind: LockfileKind;
  text: string;
}

/** Compares the install with the lockfile that is nearest to the check. */
export async function staleInstall(question: InstallQuestion): Promise<StaleInstall | undefined> {
  const { check, installs } = question;
  for (const folder of withoutRepeats([...check.folders, ...installs.map(dirname)])) {
    const lockfiles = await lockfilesIn(folder, question);
    if (lockfiles.length === 0) continue;
    const differences = lockfiles.map((lockfile) => differenceFrom(lockfile, folder, question));
    return differences.includes(undefined) ? undefined : differences[0];
  }
  return undefined;
}

function differenceFrom(
  { kind, text }: Lockfile,
  folder: DiskPath,
  { check, installs, commands, isNamed }: InstallQuestion,
): StaleInstall | undefined {
  const graph = graphOf(kind, text, folder);
  const isAbsent = installs.length === 0;
  // Without any install, a check that may need no package is left to show whether it does.
  if (!graph || (isAbsent && !isNamed)) return undefined;
  if (isAbsent) {
    for (const member of graph.members) member.isInstalled = true;
    graph.includesDevelopment = /\b(npm|npx|pnpm|yarn|bunx?)\b/.test(commands);
  }
  const plugAndPlay = [".pnp.cjs", ".pnp.js"].map((name) => join(folder, name)).find(statAt);
  const packages = mismatches(graph, { folder, cwd: check.cwd, plugAndPlay });
  if (packages.length === 0) return undefined;
  const source = join(folder, kind.name);
  return { kind: "lockfile", source, packages, argv: graph.installCommand, folder };
}

/**
 * Of several, that of the package manager which made the install, or else which the check uses. Where
 * two have left their files in it, the install may match either's.
 */
async function lockfilesIn(folder: DiskPath, question: InstallQuestion): Promise<Lockfile[]> {
  const used = /\b(npm|pnpm|yarn|bun)\b/.exec(question.commands)?.[0];
  const installers = installersOf(join(folder, "node_modules"))
    .map((installer) => installer.replace("berry", "yarn"))
    .sort((a, b) => Number(b === used) - Number(a === used));
  const managers = installers.length > 0 ? withoutRepeats(installers) : [used];
  const found = await Promise.all(managers.map((it) => lockfileIn(folder, it, question)));
  return found.filter((lockfile) => lockfile !== undefined);
}

/** The manager's own, or else any. */
async function lockfileIn(
  folder: DiskPath,
  manager: string | undefined,
  { readLockfile }: InstallQuestion,
): Promise<Lockfile | undefined> {
  const preferred = KINDS.filter((kind) => kind.manager === manager);
  for (const kind of [...preferred, ...KINDS]) {
    const text = await readLockfile(join(folder, kind.name));
    if (text !== undefined) return { kind, text };
  }
  return undefined;
}

/** A lockfile with conflict markers has no install to ask for. Mending it ends the pass anyway. */
function graphOf({ read }: LockfileKind, text: string, folder: DiskPath): LockGraph | undefined {
  try {
    return /^<{7} /m.test(text) ? undefined : read(text, folder);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
