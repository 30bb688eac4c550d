import { basename, dirname, join } from "node:path";
import { fieldsOf, filesUpFrom, jsonAt, textAt, textOf } from "../../support/optional-files.ts";
import type { DiskPath } from "../../support/paths.ts";
import type { Check, EcosystemEnvironment, ProgramVersion } from "../environment-types.ts";
import { installsFor, LOCKFILES, readInstall } from "./packages.ts";

const RUNS_SCRIPTS = /\b(npm|pnpm|yarn|bun|turbo|run-[sp]|node --run)\b/;

const INSTALLS = new RegExp(
  [
    /\b(npm|pnpm|yarn|bun)( +-\S+){0,20} +(i|install|add|update|dedupe)(?![\w:-])/,
    // `yarn ci` runs a script of that name.
    /\b(npm|bun)( +-\S+){0,20} +(ci|clean-install|install-test)(?![\w:-])/,
    /(^|[;&|] *)yarn( +--(frozen-lockfile|immutable))* *($|[;&|])/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "m",
);

export const javascriptEnvironment: EcosystemEnvironment = {
  name: "JavaScript",
  programs: /^(node|nodejs|npm|npx|pnpm|pnpx|yarn|corepack|bun|bunx|deno)$/,
  projectFiles: ["package.json"],
  variables: [],
  lockfiles: LOCKFILES,
  installCommand: INSTALLS,
  bypassesLockfile: /--no-(save|package-lock|lockfile)\b|--(save|package-lock|lockfile)=false/,

  toolchain: (_check, named) =>
    named.length > 0 && named.every((name) => /^(bunx?|deno)$/.test(name))
      ? []
      : [{ command: "node" }],

  hasInstalled: (location) => /node_modules[\\/]\.bin[\\/]/.test(location),
  versionOf,
  scriptsBehind,
  installFolders: ["node_modules"],
  installs: installsFor,
  readInstall,
  staleInstall: async (question) => (await import("./stale-install.ts")).staleInstall(question),
};

function versionOf(location: DiskPath): ProgramVersion | undefined {
  if (/^node(js|\.exe)?$/.test(basename(location))) {
    if (location === process.execPath) return { version: process.versions.node };
    const header = textAt(join(location, "../../include/node/node_version.h")) ?? "";
    const numbers = [...header.matchAll(/^#define NODE_(?:MAJOR|MINOR|PATCH)_VERSION (\d+)/gm)];
    if (numbers.length > 0) return { version: numbers.map(([, number]) => number).join(".") };
  }
  // npm-cli.js, like most packages' commands, is a few lines that never change.
  const folder = /^.*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^.\\/][^\\/]*/s.exec(dirname(location));
  const version = folder ? textOf(jsonAt(join(folder[0], "package.json")).version) : undefined;
  return version ? { version, release: version } : undefined;
}

/** The package scripts that the commands name, those that these name, and their pre and post. */
function scriptsBehind({ cwd }: Check, commands: string): string[] {
  const [manifest] = RUNS_SCRIPTS.test(commands) ? filesUpFrom(cwd, ["package.json"]) : [];
  const scripts = new Map(Object.entries(fieldsOf(manifest && jsonAt(manifest).scripts)));
  const texts = new Set([commands]);
  for (const text of texts) {
    for (const word of RUNS_SCRIPTS.test(text) ? text.split(/[\s;&|()"']+/) : []) {
      if (!scripts.has(word)) continue;
      for (const prefix of ["pre", "", "post"]) texts.add(textOf(scripts.get(prefix + word)) ?? "");
    }
  }
  return [...texts].slice(1);
}
