import { basename, delimiter, dirname, join } from "node:path";
import type { Check, VersionChoice } from "../ecosystems/environment-types.ts";
import { voltaChoice } from "../ecosystems/javascript/volta.ts";
import { rustupChoice } from "../ecosystems/rust/rustup.ts";
import { shimAt } from "../inputs/shims.ts";
import { variableIn } from "../inputs/variables.ts";
import { homeFolder } from "../platform/home.ts";
import { findExecutable } from "../platform/index.ts";
import { filesUpFrom, namesAt, textAt } from "../support/optional-files.ts";
import { type DiskPath, realLocation } from "../support/paths.ts";
import { programName } from "./programs.ts";

// A shim has the same bytes whichever version it starts. These functions repeat each manager's
// choice from its files, since a reading command starts nothing.

const MISE_FILES = [
  "mise.local.toml",
  ".mise.local.toml",
  "mise.toml",
  ".mise.toml",
  "mise/config.toml",
  ".config/mise.toml",
  ".config/mise/config.toml",
  ".tool-versions",
];

/** mise reads asdf's .tool-versions, where two tools have other names. */
const MISE_NAMES = new Map([
  ["nodejs", "node"],
  ["golang", "go"],
]);

/** Under `yarn checkpoint run`, node and yarn are wrappers in a temporary folder. */
const YARN_FOLDER = /[\\/](yarn--[\d.-]+|xfs-[\da-f]+)[\\/][^\\/]+$/;
const WRAPPER = /^exec .*?["']([^"']+)["'] +"\$@"\s*$/m;

export type BehindShim =
  | { kind: "no-shim" }
  | { kind: "found"; location: DiskPath; chosenBy: string }
  /** As for an alias such as "lts". The choice itself is all that can be compared. */
  | { kind: "unknown"; manager: string; versions: string[] };

export function behindShim(shim: DiskPath, check: Check): BehindShim {
  const wrapped = YARN_FOLDER.test(shim) && WRAPPER.exec(textAt(shim, 4096) ?? "")?.[1];
  if (wrapped) return { kind: "found", location: wrapped, chosenBy: "$PATH" };
  const name = basename(shim).replace(/\.(exe|cmd|bat)$/i, "");
  const { manager, choices } = choicesFor(shim, check);
  if (!manager || choices.length === 0) return { kind: "no-shim" };
  for (const { version, folders, chosenBy } of choices) {
    const path = version === "system" ? pathWithout(dirname(shim), check) : folders.join(delimiter);
    const location = path && findExecutable(name, check.cwd, { ...check.env, PATH: path });
    if (location) return { kind: "found", location, chosenBy };
  }
  return { kind: "unknown", manager, versions: choices.map(({ version }) => version) };
}

function choicesFor(shim: DiskPath, check: Check): { manager?: string; choices: VersionChoice[] } {
  // Debian's /usr/lib/ccache/cc starts the next compiler on PATH.
  if (basename(realLocation(shim)) === "ccache" && basename(shim) !== "ccache") {
    return { manager: "ccache", choices: [{ version: "system", folders: [], chosenBy: "$PATH" }] };
  }
  const { manager, versionFile } = shimAt(shim) ?? {};
  if (!manager || !versionFile) return { choices: [] };
  const home = dirname(dirname(shim));
  if (manager === "rustup") return { manager, choices: rustupChoice(check) };
  if (manager === "Volta") return { manager, choices: voltaChoice(home, programName(shim), check) };
  if (manager === "asdf" || manager === "mise") {
    return { manager, choices: toolVersionsChoices(manager, home, shim, check) };
  }
  // Corepack's choice is in package.json, which is an input.
  if (manager === "Corepack") return { choices: [] };
  return { manager, choices: pyenvChoices(manager, home, versionFile, check) };
}

/** rbenv, nodenv, goenv and jenv choose in the same way. */
function pyenvChoices(
  manager: string,
  home: DiskPath,
  versionFile: string,
  { cwd, env }: Check,
): VersionChoice[] {
  const variable = `${manager.toUpperCase()}_VERSION`;
  const [local] = filesUpFrom(cwd, [versionFile]);
  const written = textAt(local ?? join(home, "version"))?.replace(/#.*/g, "") ?? "";
  const versions = (env[variable] || written).split(/[\s:]+/).filter(Boolean);
  const file = local ? versionFile : `${manager} global`;
  // A program that no chosen version has is taken from the rest of PATH.
  return [...versions, "system"].map((version) => ({
    version,
    folders: binFolders(join(home, "versions"), version.replace(/^python-/, "")),
    chosenBy: env[variable] ? `$${variable}` : file,
  }));
}

function toolVersionsChoices(
  manager: "asdf" | "mise",
  home: DiskPath,
  shim: DiskPath,
  { cwd, env }: Check,
): VersionChoice[] {
  const names = manager === "mise" ? MISE_FILES : [".tool-versions"];
  const global = names.map((name) => join(homeFolder(env), name));
  const files = [...filesUpFrom(cwd, names), ...global].map((file) => ({
    name: basename(file),
    text: textAt(file) ?? "",
  }));
  const installs = join(home, "installs");
  const hasProgram = (tool: string): boolean =>
    namesAt(join(installs, tool)).some((version) => {
      const PATH = binFolders(join(installs, tool), version).join(delimiter);
      return PATH !== "" && findExecutable(basename(shim), cwd, { ...env, PATH }) !== undefined;
    });

  return namesAt(installs)
    .filter(hasProgram)
    .flatMap((tool) => {
      const variable = `${manager}_${tool}_VERSION`.toUpperCase().replaceAll("-", "_");
      const file = files.find(({ text }) => versionsIn(text, tool).length > 0);
      const versions = env[variable]?.split(/\s+/) ?? versionsIn(file?.text ?? "", tool);
      return (versions.length > 0 ? versions : ["system"]).map((version) => ({
        version,
        folders: binFolders(join(installs, tool), version),
        chosenBy: env[variable] ? `$${variable}` : (file?.name ?? "$PATH"),
      }));
    });
}

/** From `nodejs 22.3.0`, `node = "22"`, `node = ["22", "20"]` or `node = { version = "22" }`. */
function versionsIn(text: string, tool: string): string[] {
  for (const line of text.split("\n")) {
    const [, name, value] = /^\s*"?([\w-]+)"?(?:\s*=\s*|\s+)([^#]+)/.exec(line) ?? [];
    if (!value || (name !== tool && MISE_NAMES.get(name ?? "") !== tool)) continue;
    const versions = /version\s*=\s*(["'].*?["'])/.exec(value)?.[1] ?? value;
    return versions.split(/[\s,"'[\]]+/).filter(Boolean);
  }
  return [];
}

/** "3.12" stands for the newest 3.12.x that is installed. */
function binFolders(installs: DiskPath, version: string): DiskPath[] {
  const installed = namesAt(installs);
  const newest = installed
    .filter((name) => name.startsWith(`${version}.`))
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
    .at(-1);
  const chosen = installed.includes(version) ? version : newest;
  return chosen ? ["bin", "go/bin", "."].map((folder) => join(installs, chosen, folder)) : [];
}

function pathWithout(folder: DiskPath, { env }: Check): string {
  const folders = (variableIn(env, "PATH") ?? "").split(delimiter);
  return folders.filter((other) => realLocation(other) !== realLocation(folder)).join(delimiter);
}
