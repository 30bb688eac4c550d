import type { DiskPath } from "../support/paths.ts";

/** A task's command, and where it starts. */
export interface Check {
  root: DiskPath;
  cwd: DiskPath;
  /** From `cwd`, or a folder below it that the command changes to, up to the root. */
  folders: DiskPath[];
  argv: readonly string[];
  /** As the command gets it. */
  env: NodeJS.ProcessEnv;
  /** Equal for two checks that find the same program under each name. */
  context: string;
}

/** A program to look for: a name on PATH, or a path. */
export interface Wanted {
  command: string;
  chosenBy?: string;
}

export interface Program {
  name: string;
  /** Behind any shim. Its last link is not followed, since `.venv/bin/python` is one. */
  location: DiskPath;
  chosenBy?: string | undefined;
}

/** A version that a version manager would pick, and the folders that would hold its programs. */
export interface VersionChoice {
  version: string;
  folders: DiskPath[];
  chosenBy: string;
}

export interface ProgramVersion {
  version: string | undefined;
  /** For a launcher whose bytes are the same in every release: what tells the releases apart. */
  release?: string | undefined;
}

export interface InstalledPackage {
  name: string;
  version: string;
  /** What else tells two installs apart, such as a checksum. It holds no absolute path. */
  detail?: string;
}

export interface InstallContents {
  packages: InstalledPackage[];
  /** What only an installer writes. Its stamps show a package that was changed and put back. */
  written: DiskPath[];
  /** As long as none of these files and folders has a new stamp, the packages are the same. */
  watched: DiskPath[];
}

/** An install that is not what its lockfile, or the sources, say it should be. */
export interface StaleInstall {
  /** The lockfile, or the folder of the sources. */
  source: DiskPath;
  kind: "lockfile" | "sources";
  /** For `sources`, `wanted` names a file that differs. */
  packages: { name: string; installed: string | undefined; wanted: string }[];
  /** The command that mends it, and where to run it. */
  argv: string[];
  folder: DiskPath;
}

/** What an ecosystem is told when it looks for a stale install. */
export interface InstallQuestion {
  check: Check;
  /** The commands that the check is known to run. */
  commands: string;
  /** False where only a file such as package.json suggests that the check uses this ecosystem. */
  isNamed: boolean;
  programs: readonly Program[];
  installs: readonly DiskPath[];
  inputs(): DiskPath[];
  /** Where the checked bytes of an input are, which for a commit is elsewhere. Undefined for no input. */
  inputAt(location: DiskPath): DiskPath | undefined;
  /** The text of a lockfile, which for a commit is not the one on disk. */
  readLockfile(location: DiskPath): Promise<string | undefined>;
}

/** What is known of one ecosystem's toolchain and packages. Nothing here starts a program. */
export interface EcosystemEnvironment {
  name: string;
  /** The names of its programs. */
  programs: RegExp;
  /** Files that mark its projects, for a check whose command does not say what it uses. */
  projectFiles: readonly string[];
  /** Variables whose values count. */
  variables: readonly string[];
  /** Lockfiles, which count as settings files where git ignores them. */
  lockfiles: readonly string[];
  /** What stands behind the programs of its own that the check names. There may be none of those. */
  toolchain(check: Check, named: readonly string[]): Wanted[];
  /** For a program that it knows, by the real location. */
  versionOf?(location: DiskPath): ProgramVersion | undefined;
  /** Whether a program was put there by one of its installers. */
  hasInstalled?(location: DiskPath): boolean;
  /** Programs whose interpreter is not the one that the project's code runs on. */
  standalone?: RegExp;
  /** Commands that lie beside their own toolchain. Where one is missing, PATH's is no stand-in for it. */
  selfContained?: RegExp;
  /** The text of scripts that the command runs, such as those of package.json. */
  scriptsBehind?(check: Check, commands: string): string[];
  /** Commands that install packages or write the lockfile. */
  installCommand?: RegExp;
  /** Those that may, on purpose, leave other versions than the lockfile's. */
  bypassesLockfile?: RegExp;
  /** What its installers call their folders. A task that has one among its `outputs` installs. */
  installFolders?: readonly string[];
  /** The folders or files that hold the packages which these programs would load. */
  installs?(check: Check, programs: readonly Program[]): DiskPath[];
  readInstall?(location: DiskPath): InstallContents;
  staleInstall?(question: InstallQuestion): Promise<StaleInstall | undefined>;
}
