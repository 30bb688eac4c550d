import type { HostName } from "../../agents/hosts.ts";
import { describeInstallation } from "../../agents/install/describe.ts";
import { installGitHook } from "../../agents/install/git-hook.ts";
import { installInSettings } from "../../agents/install/settings.ts";
import { isWindows } from "../../platform/system.ts";
import { existingFolder, findRoot, requireRoot } from "../../registry/root.ts";
import { profileNamed } from "../../registry/select.ts";
import type { Context } from "../context.ts";

export interface InstallOptions {
  isRemoval: boolean;
  isDryRun: boolean;
  isGlobal: boolean;
  portable: boolean;
  profile: string | undefined;
  base: string | undefined;
  scope: string[];
  branch: string[];
}

export async function installInTerminal(
  context: Context,
  target: HostName | "git",
  { isRemoval, isDryRun, isGlobal, portable, profile, base, scope, branch }: InstallOptions,
): Promise<number> {
  const { folder } = context;
  // Hooks can be removed even if the registry is broken or gone.
  const root = isRemoval ? (findRoot(folder) ?? existingFolder(folder)) : requireRoot(folder);
  if (profile !== undefined) profileNamed(context.project().registry, profile);

  const flags = Object.entries({ profile, base, scope, branch }).flatMap(([name, values]) =>
    [values ?? []].flat().map((value) => `--${name}=${value}`),
  );
  const request = { isRemoval, isDryRun, isGlobal, isPortable: portable || isWindows, flags };
  const installation =
    target === "git"
      ? await installGitHook(root, request)
      : await installInSettings(root, target, request);
  context.answer(installation, () => describeInstallation(installation, isRemoval));
  return installation.ok ? 0 : 1;
}
