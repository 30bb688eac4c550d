import { existsSync } from "node:fs";
import { whyCommandsAreNoCheck } from "../discovery/not-checks.ts";
import { type Folder, oncePerFolder } from "../discovery/project-files.ts";
import type { Recipe } from "../discovery/types.ts";
import { type Command, commandsIn, folderAt } from "../shell/parse.ts";
import {
  defaultGoal,
  isPhony,
  parseMakefile,
  type Rule,
  recipesOf,
  targetsBehind,
} from "./makefile.ts";
import { onlyLinks } from "./products.ts";

export interface Makefile {
  name: string;
  text: string;
  rules: Map<string, Rule>;
}

/** One target, as a command line asks for it. */
export interface MakeCall {
  makefile: Makefile;
  target: string;
  /** `NAME=value`. */
  variables: string[];
}

export const makefileIn = oncePerFolder((folder): Makefile | undefined => {
  const name = ["GNUmakefile", "makefile", "Makefile"].find((each) => folder.has(each));
  const text = name ? folder.text(name) : "";
  return name && !text.startsWith("# CMAKE generated")
    ? { name, text, rules: parseMakefile(text) }
    : undefined;
});

export function makeRecipe(words: string[], folder: Folder): Recipe | undefined {
  if (!/^g?make$/.test(words[0] ?? "") || words.includes("-f")) return undefined;
  const { directory, targets, variables } = argumentsOf(words);
  const make = (home: string, ...args: string[]): Command => ({
    words: ["make", ...args, ...variables],
    folder: home,
  });
  if (directory !== undefined)
    return { commands: [make(folderAt(folder.path, directory), ...targets)], isWrapper: true };
  if (targets.length > 1)
    return { commands: targets.map((target) => make(folder.path, target)), isWrapper: true };

  const call = makeCallOf(words, folder);
  if (!call) return undefined;
  const {
    makefile: { rules, name: file },
    target,
  } = call;
  const kept = [...targetsBehind(rules, target), file].filter((each) =>
    isToBeKept(each, call.makefile, folder),
  );
  const { prerequisites = [] } = rules.get(target) ?? {};
  const phony = prerequisites.filter((each) => isPhony(rules, each) && rules.has(each));
  const files = filesBehind(rules, target).filter((each) => !kept.includes(each));
  const original = aliasedBy(rules, target);
  const lines = recipesOf(rules, [...files, target]);
  const commands = [
    ...[
      ...phony,
      ...files.flatMap(
        (each) => rules.get(each)?.prerequisites.filter((name) => isPhony(rules, name)) ?? [],
      ),
    ].map((each) => make(folder.path, each)),
    ...lines.flatMap((line) => commandsIn(asShell(line), folder.path)),
  ];
  const unfit = files
    .concat(prerequisites)
    .find((each) => /^(deploy|publish|upload|release)$/.test(each));
  return {
    name: target,
    role: onlyLinks(rules, target, folder) ? "build" : undefined,
    obstacle: unfit && `it runs ${unfit}`,
    argv: [
      "make",
      ...(wouldBeSkipped(call, folder) ? ["-B"] : []),
      ...kept.flatMap((each) => ["-o", each]),
      target,
      ...variables,
    ],
    commands: original === undefined ? commands : [make(folder.path, original)],
    // Its prerequisites would lose the variables that it sets for them, or the files that it makes.
    isIndivisible:
      files.length > 0 ||
      new RegExp(`^${target.replace(/\W/g, "\\$&")}\\s*:.*=`, "m").test(call.makefile.text),
  };
}

export function makeCallOf(words: string[], folder: Folder): MakeCall | undefined {
  const makefile = makefileIn(folder);
  const { directory, targets, variables } = argumentsOf(words);
  const target = targets[0] ?? (makefile && defaultGoal(makefile.rules, makefile.text));
  const isOne = directory === undefined && targets.length <= 1;
  return makefile && isOne && target !== undefined && makefile.rules.has(target)
    ? { makefile, target, variables }
    : undefined;
}

function argumentsOf(words: string[]): {
  directory: string | undefined;
  targets: string[];
  variables: string[];
} {
  const args = words.slice(1);
  const plain = args.filter(
    (word, at) => !/^(-|\d+$|\$)/.test(word) && !/^-[Co]$/.test(args[at - 1] ?? ""),
  );
  return {
    directory: /(?:^|\0)(?:-C\0?|--directory=)([^\0]+)/.exec(args.join("\0"))?.[1],
    targets: plain.filter((word) => !word.includes("=")),
    // Which compiler to use is for each machine to say.
    variables: plain.filter((word) => word.includes("=") && !/^(CC|CXX)=/.test(word)),
  };
}

/** `test: check` is a second name for one check, also where neither is declared phony. */
function aliasedBy(rules: Map<string, Rule>, target: string): string | undefined {
  const [only, ...others] = rules.get(target)?.prerequisites ?? [];
  const isAlias =
    others.length === 0 &&
    recipesOf(rules, [target]).length === 0 &&
    [target, only].every((name) => /^(check|tests?)$/.test(name ?? ""));
  return isAlias && rules.has(only ?? "") ? only : undefined;
}

/** The files that a target needs, up to the next phony one. */
function filesBehind(rules: Map<string, Rule>, target: string): string[] {
  const reached = new Set([target]);
  for (const name of reached) {
    for (const next of rules.get(name)?.prerequisites ?? []) {
      if (rules.has(next) && !isPhony(rules, next)) reached.add(next);
    }
  }
  return [...reached].slice(1);
}

/** A rebuild must not install `node_modules` or `.venv` again, nor configure the project again. */
function isToBeKept(target: string, { name, rules }: Makefile, folder: Folder): boolean {
  if (!rules.has(target) || isPhony(rules, target) || !existsSync(folder.location(target)))
    return false;
  const commands = recipesOf(rules, [target]).join("\n");
  const installs = /\b(npm (ci|i|install)|yarn|pnpm i\w*|venv|uv sync|poetry install)\b/.test(
    commands,
  );
  return (
    target === name || installs || Boolean(whyCommandsAreNoCheck(commands)?.includes("installs"))
  );
}

/** Unless `test` is phony, make takes a file or folder of that name for its result, and exits 0. */
export function wouldBeSkipped({ makefile: { rules }, target }: MakeCall, folder: Folder): boolean {
  if (isPhony(rules, target) || recipesOf(rules, [target]).length === 0) return false;
  const name = target.replace(/\W/g, "\\$&");
  const createsIt = new RegExp(`(\\b(mkdir( -p)?|touch)|\\s-o|>) ?(\\./)?${name}(?![\\w.-])`);
  return (
    existsSync(folder.location(target)) ||
    createsIt.test(recipesOf(rules, targetsBehind(rules, target)).join("\n"))
  );
}

/** What make would fill in becomes a shell variable, so that its brackets start no subshell. */
function asShell(line: string): string {
  let text = line.replaceAll("$$", "\0");
  for (let depth = 0; depth < 8; depth++) text = text.replace(/\$\([^()]*\)/g, "$MAKE_VALUE");
  // An unset variable before a command, such as $(Q), most often only silences it.
  return text.replace(/^(\$MAKE_VALUE\s*)+[@-]*(?=[a-z.])/, "").replaceAll("\0", "$");
}
