import * as z from "zod";
import { listOfValid, optionalText, readYaml, texts, unreadable } from "../discovery/documents.ts";
import { type Folder, oncePerFolder } from "../discovery/project-files.ts";
import type { Ecosystem, Recipe } from "../discovery/types.ts";
import { mypyCommand } from "../python/checks.ts";
import { commandsIn } from "../shell/parse.ts";
import { type FileFilter, pathsOfHook } from "./hook-paths.ts";

const FILE = ".pre-commit-config.yaml";
const REWRITES = /^(--(fix|unsafe-fixes|write|exit-non-zero-on-fix|show-fixes|in-place)|-i)$/;

/** For each well-known hook, the command that checks the whole project and rewrites nothing. */
const HOOKS: [id: RegExp, command: (folder: Folder) => string[]][] = [
  [/^ruff(-check)?$/, () => ["ruff", "check", "."]],
  [/^ruff-format$/, () => ["ruff", "format", "--check", "."]],
  [/^black(-jupyter)?$/, () => ["black", "--check", "."]],
  [/^isort$/, () => ["isort", "--check", "."]],
  [/^flake8$/, () => ["flake8", "."]],
  [/^mypy$/, mypyCommand],
  [/^pyright$/, () => ["pyright"]],
  [/^golangci-lint(-full)?$/, () => ["golangci-lint", "run"]],
  [/^go-vet$/, () => ["go", "vet", "./..."]],
  [/^(cargo-)?clippy$/, () => ["cargo", "clippy"]],
  [/^(cargo-)?fmt$/, () => ["cargo", "fmt", "--check"]],
];

const hookSchema = z.object({
  id: z.string(),
  entry: optionalText,
  args: texts,
  stages: texts,
  files: optionalText,
  exclude: optionalText,
  pass_filenames: z.boolean().catch(true),
});
const settingsSchema = z.object({
  files: optionalText,
  exclude: optionalText,
  repos: listOfValid(z.object({ hooks: listOfValid(hookSchema) })),
});

type Hook = z.infer<typeof hookSchema> & { forAll: FileFilter };

const hooksOf = oncePerFolder((folder): Hook[] | undefined => {
  const forAll = readYaml(folder.text(FILE), settingsSchema);
  return forAll?.repos.flatMap(({ hooks }) => hooks.map((hook) => ({ ...hook, forAll })));
});

/** pre-commit downloads its hooks and lets them rewrite files, so it is only read for their names. */
export const PRE_COMMIT: Ecosystem = {
  propose(folder) {
    if (!folder.has(FILE)) return {};
    const source = folder.fromRoot(FILE);
    if (!hooksOf(folder)) return { warnings: [unreadable(source)] };
    return {
      proposals: [
        {
          command: { words: ["pre-commit", "run"], folder: folder.path },
          origin: "default",
          source,
        },
      ],
    };
  },

  recipeOf([program = "", action, ...args], folder) {
    const hooks =
      /^(pre[-_]commit|prek)$/.test(program) && action === "run" ? hooksOf(folder) : undefined;
    if (!hooks) return undefined;
    const asked = hooks.find(({ id }) => args.includes(id));
    if (asked) return hookRecipe(asked, folder);
    const usual = hooks.filter(
      ({ stages }) => stages.length === 0 || stages.some((stage) => /commit$|push$/.test(stage)),
    );
    return {
      commands: usual.map(({ id }) => ({ words: ["pre-commit", "run", id], folder: folder.path })),
      obstacle: "pre-commit would download its hooks, and let them rewrite files",
      isWrapper: true,
    };
  },
};

function hookRecipe(hook: Hook, folder: Folder): Recipe {
  const { id: name, entry, args } = hook;
  const known = HOOKS.find(([id]) => id.test(name))?.[1](folder);
  const obstacle = "it is a hook that only pre-commit can run";
  const wrapper = { name, obstacle, isWrapper: true };
  if (entry !== undefined && !hook.pass_filenames) {
    return { ...wrapper, commands: commandsIn([entry, ...args].join(" "), folder.path) };
  }
  const command = known && onItsFiles(known, hook, folder);
  if (!command) return { ...wrapper, commands: [] };
  // The hook for mypy passes this unless it is given arguments.
  const usual = name === "mypy" && args.length === 0 ? ["--ignore-missing-imports"] : [];
  const words = [...command, ...usual, ...args.filter((arg) => !REWRITES.test(arg))];
  return { ...wrapper, commands: [{ words, folder: folder.path }] };
}

/** On the whole project, it would also check the files that the hook leaves out. */
function onItsFiles(words: string[], hook: Hook, folder: Folder): string[] | undefined {
  const [program = ""] = words;
  const isPython = !/^(go|golangci-lint|cargo)$/.test(program);
  const paths = pathsOfHook(folder, isPython ? /\.pyi?$/ : /\.(go|rs)$/, [hook.forAll, hook]);
  if (paths?.[0] === ".") return words;
  const start = program === "mypy" ? [program] : words.filter((word) => word !== ".");
  return paths && isPython ? [...start, ...paths] : undefined;
}
