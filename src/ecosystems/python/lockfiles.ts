import { remembered } from "../../support/memo.ts";
import { normalName } from "./packages.ts";

// uv and Poetry write their lockfiles in a fixed layout, of which a few lines a package are enough.

export interface PythonLock {
  /** A name has several where platforms differ, and none if it is installed from a folder. */
  versions: Map<string, string[]>;
  /** What each package needs on every platform, without extras. */
  requires: Map<string, string[]>;
  /** What every install brings. */
  always: string[];
  /** An install may leave a group out. If one of `signs` is installed, it did not. */
  groups: { names: string[]; signs: string[] }[];
  installCommand(mismatched: string[]): string[];
}

export function readUvLock(text: string): PythonLock {
  const lock: PythonLock = { ...emptyLock(), installCommand: () => ["uv", "sync", "--frozen"] };
  const mayBring = new Map<string, string[]>();
  const members: string[] = [];
  let [project, development] = ["", ""];
  for (const { name, version, block } of packagesIn(text)) {
    const folder = /^source = \{ (?:editable|virtual|directory) = "(.*?)"/m.exec(block)?.[1];
    const listed = /^dependencies = \[$((?:[\r\n]+[ \t#].*)*)/m.exec(block)?.[1] ?? "";
    if (folder === undefined) remembered(lock.versions, name, () => []).push(version);
    else members.push(name);
    // With two versions in the lockfile, which one's dependencies apply is up to the platform.
    lock.requires.set(name, lock.requires.has(name) ? [] : unconditional(listed));
    const others = block.split("\n[package.metadata]")[0] ?? "";
    const isProject = folder === ".";
    const groups = tableIn(block, "dev-dependencies");
    const dev = isProject ? (/^dev = \[$((?:[\r\n]+[ \t#].*)*)/m.exec(groups)?.[1] ?? "") : "";
    mayBring.set(name, [...(mayBring.get(name) ?? []), ...namesIn(others.replace(dev, ""))]);
    if (isProject) [project, development] = [name, dev];
  }

  const broughtOtherwise = new Set(members);
  for (const name of broughtOtherwise) {
    for (const next of mayBring.get(name) ?? []) broughtOtherwise.add(next);
  }
  const names = unconditional(development);
  lock.groups.push({ names, signs: names.filter((name) => !broughtOtherwise.has(name)) });
  // `uv sync --package x` installs one member of a workspace, and not the project at its top.
  if (!/^members = \[/m.test(text)) lock.always = lock.requires.get(project) ?? [];
  return lock;
}

export function readPoetryLock(text: string): PythonLock {
  const ofExtras = new Set<string>();
  const ofGroups = new Set<string>();
  const installCommand = (mismatched: string[]): string[] => [
    ...["poetry", "install"],
    ...(mismatched.some((name) => ofExtras.has(name)) ? ["--all-extras"] : []),
    ...(mismatched.some((name) => ofGroups.has(name)) ? ["--all-groups"] : []),
  ];
  const lock: PythonLock = { ...emptyLock(), installCommand };
  const groups = new Map<string, string[]>();
  for (const { name, version, block } of packagesIn(text)) {
    if (!/^type = "directory"/m.test(block))
      remembered(lock.versions, name, () => []).push(version);
    const lines = [...tableIn(block, "dependencies").matchAll(/^"?([\w.-]+)"? = (.*)/gm)];
    const certain = lines.filter(
      ([, , value = ""]) => !/^\[|markers =|optional = true/.test(value),
    );
    const requires = certain.map(([, other = ""]) => normalName(other));
    lock.requires.set(name, lock.requires.has(name) ? [] : requires);

    // Poetry 1 wrote neither groups nor markers, so there only dependencies of packages are known.
    const listed = /^groups = \[(.*)\]/m.exec(block)?.[1];
    if (listed && !/"(main|dev)"/.test(listed)) ofGroups.add(name);
    if (/^optional = true/m.test(block)) ofExtras.add(name);
    else if (!listed || /^markers = /m.test(block)) continue;
    else if (listed.includes('"main"')) lock.always.push(name);
    else if (!listed.includes(",")) remembered(groups, listed, () => []).push(name);
  }
  // A virtual environment may come with these, whatever is installed into it.
  const isSign = (name: string): boolean => !["pip", "setuptools", "wheel"].includes(name);
  lock.groups = [...groups.values()].map((names) => ({ names, signs: names.filter(isSign) }));
  return lock;
}

function emptyLock(): Omit<PythonLock, "installCommand"> {
  return { versions: new Map(), requires: new Map(), always: [], groups: [] };
}

function packagesIn(text: string): { name: string; version: string; block: string }[] {
  const blocks = text.replaceAll("\r\n", "\n").split(/^\[\[package\]\]$/m);
  return blocks.slice(1).map((block) => ({
    name: normalName(/^name = "(.*)"/m.exec(block)?.[1] ?? ""),
    version: /^version = "(.*)"/m.exec(block)?.[1] ?? "",
    block,
  }));
}

function tableIn(block: string, name: string): string {
  return block.split(`\n[package.${name}]\n`)[1]?.split("\n[")[0] ?? "";
}

function unconditional(list: string): string[] {
  return namesIn(list.replace(/^.*marker = .*$/gm, ""));
}

function namesIn(list: string): string[] {
  return [...list.matchAll(/\{ name = "(.+?)"/g)].map(([, name = ""]) => normalName(name));
}
