import { type Folder, oncePerFolder } from "../discovery/project-files.ts";
import { recipeProposal } from "../discovery/roles.ts";
import type { Ecosystem, Recipe } from "../discovery/types.ts";
import { commandsIn, folderAt } from "../shell/parse.ts";

const FILE = /^\.?justfile$/i;
const RECIPE =
  /^((?:\[.*\]\n){0,20})@?([A-Za-z_][\w-]*)((?: (?:"[^"\n]*"|'[^'\n]*'|[^:"'\n])*)?):(?!=)(.*)\n((?:[ \t].*\n|\n)*)/gm;
const VARIABLE = /^(?:export )?([\w-]+)\s*:=\s*(["'])(.*)\2\s*$/gm;
const PARAMETER = /([*+]?)\$?([\w-]+)(?:=(?:"([^"]*)"|'([^']*)'|(\S+)))?/g;

type JustRecipe = Recipe & { needsArguments: boolean };

export const JUST: Ecosystem = {
  manifest: FILE,

  propose(folder) {
    const place = { folder: folder.path, source: folder.fromRoot(folder.matching(FILE)[0] ?? "") };
    const names = [...recipesIn(folder).keys()].filter((name) => !/^(_|default$)/.test(name));
    const proposals = names.map((name) => ({
      ...recipeProposal(["just"], name, place),
      obstacle: recipesIn(folder).get(name)?.needsArguments ? "it needs arguments" : undefined,
    }));
    return { proposals };
  },

  recipeOf([program, ...args], folder) {
    if (program !== "just") return undefined;
    const recipes = recipesIn(folder);
    const asked = args.filter((word) => !word.startsWith("-"));
    if (asked.length > 1 && asked.every((name) => recipes.has(name))) {
      return {
        commands: asked.map((name) => ({ words: ["just", name], folder: folder.path })),
        isWrapper: true,
      };
    }
    return recipes.get(asked[0] ?? [...recipes.keys()][0] ?? "");
  },
};

const recipesIn = oncePerFolder((folder): Map<string, JustRecipe> => {
  const [file] = folder.matching(FILE);
  const text = `${file ? folder.text(file) : ""}\n`.replaceAll("\r", "");
  const variables = [...text.matchAll(VARIABLE)].map(
    ([, name = "", , value = ""]): [string, string] => [name, value],
  );
  const isForThisSystem = ([, attributes = ""]: string[]): boolean =>
    !/\b(windows|macos)\b/.test(attributes) || /\b(linux|unix)\b/.test(attributes);
  return new Map(
    [...text.matchAll(RECIPE)]
      .filter(isForThisSystem)
      .map((match) => [match[2] ?? "", recipeOf(match, variables, folder)]),
  );
});

function recipeOf(match: string[], variables: [string, string][], folder: Folder): JustRecipe {
  const [, attributes = "", name = "", list = "", dependencies = "", body = ""] = match;
  const parameters = [...list.matchAll(PARAMETER)].map(
    ([, mark, parameter = "", ...defaults]): [string, string | undefined] => [
      parameter,
      defaults.find((value) => value !== undefined) ?? (mark === "*" ? "" : undefined),
    ],
  );
  const values = new Map([...variables, ...parameters]);
  const script = body.replace(
    /\{\{(.{0,200}?)\}\}/g,
    (_, key: string) => values.get(key.trim()) ?? "$JUST_VALUE",
  );
  const home = folderAt(folder.path, /working-directory\W+([\w./-]+)/.exec(attributes)?.[1] ?? ".");
  // Each line has a shell of its own, unless the recipe is a script.
  const lines = /^\s*#!/.test(script)
    ? [script]
    : script
        .replace(/\\\n/g, " ")
        .split("\n")
        .map((line) => line.replace(/^[\s@-]+/, ""));
  const called = dependencies.replace(/#.*|"[^"]*"|'[^']*'/g, "").match(/[\w-]+/g) ?? [];
  const asksFirst = /\bconfirm\b/.test(attributes) ? "it asks before it runs" : undefined;
  return {
    name,
    commands: [
      ...called.map((other) => ({
        words: ["just", other],
        folder: folder.path,
        needsShell: dependencies.includes("("),
      })),
      ...lines.flatMap((line) => commandsIn(line, home)),
    ],
    obstacle: asksFirst,
    needsArguments: parameters.some(([, value]) => value === undefined),
  };
}
