import { posix } from "node:path";
import type { Folder } from "../discovery/project-files.ts";
import type { GeneratedPath } from "../discovery/types.ts";
import { isPhony, type Rule, recipesOf, targetsBehind } from "./makefile.ts";

export const COMPILED_SOURCE = /\.(c|cc|cpp|cxx|m|s|S|f|f90)$/;
export const COMPILES = /(^|[\s/-])(cc|c\+\+|gcc|g\+\+|clang(\+\+)?|gfortran|rustc|ld|go build)\s/;
const BY_PRODUCT = /\.(o|obj|a|so|dylib|exe|out|log|tmp|pyc|class|gcda|gcno|gcov)$/;
const PLAIN_PATH = /^[\w.*][\w.*/+-]*$/;

/** Whether making the target compiles C or the like, and starts nothing that it has compiled. */
export function onlyLinks(rules: Map<string, Rule>, target: string, folder: Folder): boolean {
  const behind = targetsBehind(rules, target);
  const commands = recipesOf(rules, behind).flatMap((line) => line.split(/&&|;/));
  const isCompiler = (line: string): boolean => /^\s*\S*(cc|\+\+|clang|ld)\s/.test(line);
  const isAside = (line: string): boolean => /^\s*(mkdir|echo|rm|ar|ranlib|strip)\s/.test(line);
  return (
    folder.matching(COMPILED_SOURCE).length > 0 &&
    (commands.some(isCompiler) || behind.some((name) => name.endsWith(".o"))) &&
    commands.every((line) => isCompiler(line) || isAside(line))
  );
}

/** What making `targets` leaves in the source tree. */
export function builtFiles(
  folder: Folder,
  rules: Map<string, Rule>,
  targets: string[],
  makefile: string,
): GeneratedPath[] {
  const stems = folder.matching(COMPILED_SOURCE).map((file) => file.replace(COMPILED_SOURCE, ""));
  const compiled = recipesOf(rules, targets)
    .filter((line) => COMPILES.test(line))
    .flatMap((line) => [...line.matchAll(/\s-o\s*(\S+)/g)].map(([, path = ""]) => path));
  const linked = targets.filter((target) => {
    // Make's built-in rules link `name` from `name.c`.
    const isImplicit = stems.includes(target) && recipesOf(rules, [target]).length === 0;
    return !isPhony(rules, target) && (isImplicit || /\.(a|so)$/.test(target));
  });

  const isBuilt = (file: string): boolean =>
    BY_PRODUCT.test(file) || folder.tree.text(file).includes("\0");
  const named = [...compiled, ...linked, ...cleanedProducts(rules)]
    .filter((word) => PLAIN_PATH.test(word) && (stems.length === 0 || !word.endsWith(".o")))
    .map((word) => ({
      pattern: posix.normalize(word),
      isGenerated: (files: string[]) => files.every(isBuilt),
    }));
  // An object lies beside its source, which for `../*.c` is outside the Makefile's folder.
  const home = makefile.includes("../") ? folder.tree.folder(".") : folder;
  return [...objectFiles(home, makefile), ...named];
}

function objectFiles(folder: Folder, makefile: string): GeneratedPath[] {
  const stems = folder.matching(COMPILED_SOURCE).map((file) => file.replace(COMPILED_SOURCE, ""));
  if (stems.length === 0) return [];
  const names = new Set(stems.map((stem) => posix.basename(stem)));
  const isGenerated = (files: string[]): boolean =>
    files.every((file) => names.has(posix.parse(file).name));
  // By name, since `*.d` would also take a folder such as conf.d.
  const dependencyLists = /-M(M?D|M)\b/.test(makefile) ? [...names] : [];
  return ["*.o", ...dependencyLists.map((name) => `${name}.d`)].map((name) => ({
    pattern: `**/${name}`,
    folder,
    isGenerated,
  }));
}

/**
 * `clean` often removes more than is ever built, such as `core`, which may one day be a folder of
 * sources. So a word counts only if its ending, or another rule, shows it to be a product.
 */
function cleanedProducts(rules: Map<string, Rule>): string[] {
  const cleaning = targetsBehind(rules, "clean");
  const others = [...rules.keys()].filter((target) => !/clean/.test(target));
  const mentioned = [
    ...others.filter((target) => !isPhony(rules, target)),
    ...recipesOf(rules, others).flatMap((line) => line.split(/[\s<>=;"']+/)),
  ].map((word) => `${posix.normalize(word)}/`);
  const isMentioned = (word: string): boolean =>
    !word.includes("*") && mentioned.some((path) => path.startsWith(posix.join(word, "/")));

  return recipesOf(rules, cleaning)
    .filter((line) => !/\bcd\s/.test(line))
    .flatMap((line) => /^rm\s+([^&|;>#]*)/.exec(line)?.[1]?.match(/\S+/g) ?? [])
    .filter((word) => BY_PRODUCT.test(word) || isMentioned(word));
}
