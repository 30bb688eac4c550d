import * as z from "zod";
import { expandBraces } from "../../registry/braces.ts";
import { commandLine } from "../../support/text.ts";
import {
  listOfValid,
  optionalText,
  readToml,
  tableOfValid,
  texts,
} from "../discovery/documents.ts";
import { type Folder, oncePerFolder } from "../discovery/project-files.ts";
import { roleByName } from "../discovery/roles.ts";
import type { Proposal, Recipe } from "../discovery/types.ts";
import { commandsIn, folderAt } from "../shell/parse.ts";

/** Stands for `py311`, `py3.12` and the like, which all run the same commands. */
const BASE = "py";
const INTERPRETER = /^(py(py)?[\d.]*t?|[\d.]+t?)(-|$)/;

interface ToxEnvironment {
  script: string;
  folder: string;
  /** `NAME=value`. */
  variables: string[];
}

interface ToxSettings {
  source: string;
  listed: string[];
  environments: Map<string, ToxEnvironment>;
}

// A word may be a table that stands for the arguments, with a default.
const word = z.union([
  z.string(),
  z.object({ default: texts }).transform((table) => table.default),
]);
const environmentSchema = z.object({
  commands: z.array(listOfValid(word)).optional().catch(undefined),
  change_dir: optionalText,
  set_env: tableOfValid(z.string()),
});
const tomlSchema = z.object({
  legacy_tox_ini: optionalText,
  env_list: texts,
  env_run_base: environmentSchema.optional(),
  env: tableOfValid(environmentSchema),
});
const pyprojectSchema = z.object({ tool: z.object({ tox: tomlSchema }) });

export function toxEnvironments(folder: Folder): Proposal[] {
  const { source = "", environments } = settingsOf(folder) ?? {};
  return [...(environments?.keys() ?? [])].map((name) => ({
    command: { words: ["tox", "-e", name], folder: folder.path },
    origin: name === BASE || roleByName(name) ? "default" : "none",
    source: folder.fromRoot(source),
  }));
}

/** tox installs an environment for each run, so its commands are registered in its place. */
export function toxRecipe([program, ...args]: string[], folder: Folder): Recipe | undefined {
  const settings = program === "tox" ? settingsOf(folder) : undefined;
  if (!settings) return undefined;
  if (args.includes("--notest")) return { commands: [], obstacle: "it only installs" };
  const asked = /(?:^| )-e ?([^\s$]+)/.exec(args.join(" "))?.[1]?.split(",");
  // Without a name, CI usually lets a plugin or a variable pick the interpreter's environment.
  const names =
    asked ?? (args.some((arg) => arg.includes("$")) ? [BASE] : [BASE, ...settings.listed]);
  const known = names.map((name) =>
    settings.environments.has(name) && !INTERPRETER.test(name) ? name : BASE,
  );
  const [name = BASE, ...others] = new Set(known);
  const obstacle = "tox would install its own environments";
  if (others.length > 0) {
    const commands = [name, ...others].map((each) => ({
      words: ["tox", "-e", each],
      folder: folder.path,
    }));
    return { commands, obstacle, isWrapper: true };
  }

  const {
    script = "",
    folder: inner = ".",
    variables = [],
  } = settings.environments.get(name) ?? {};
  const commands = commandsIn(substituted(script), folderAt(folder.path, substituted(inner)));
  const assignments = variables
    .map(substituted)
    .filter((each) => !/\$|^(COVERAGE|PIP|UV)_/.test(each));
  return {
    name: `tox:${name}`,
    commands: commands.map((command) => ({
      ...command,
      words: [...assignments, ...command.words],
    })),
    obstacle,
    isWrapper: true,
  };
}

function substituted(text: string): string {
  return text
    .replace(/\{posargs:?((?:[^{}]|\{[^{}]*\})*)\}|\[\]/g, "$1")
    .replace(/\{env_?python\}/g, "python")
    .replace(/\{(toxinidir|tox_root)\}/g, ".")
    .replace(/\{env_?bin_?dir\}\//g, "")
    .replace(/ --(basetemp|junit-?xml|cov\S*)[= ]\S*\{\S*/g, "")
    .replace(/\{(env|tty):[^:{}]*:([^{}]*)\}/g, (_, kind: string, fallback: string) =>
      kind === "env" ? fallback : "",
    )
    .replace(/\{[^{}]*\}/g, "$TOX_VALUE");
}

const settingsOf = oncePerFolder((folder): ToxSettings | undefined => {
  const ini = ["tox.ini", "setup.cfg"].find((file) => /^\[testenv/m.test(folder.text(file)));
  if (ini) return fromIni(ini, folder.text(ini));
  const source = folder.has("tox.toml") ? "tox.toml" : "pyproject.toml";
  const text = folder.text(source);
  const toml =
    source === "tox.toml" ? readToml(text, tomlSchema) : readToml(text, pyprojectSchema)?.tool.tox;
  if (!toml) return undefined;
  if (toml.legacy_tox_ini) return fromIni(source, toml.legacy_tox_ini);

  const base = toml.env_run_base;
  const tables = Object.entries({ ...(base && { [BASE]: base }), ...toml.env });
  const environments = tables.map(
    ([name, { commands = base?.commands ?? [], change_dir = ".", set_env }]): [
      string,
      ToxEnvironment,
    ] => [
      name,
      {
        script: commands
          .map((words) =>
            commandLine(
              words.flat().filter((each) => !/^--basetemp=|^\{posargs\}$/.test(each)),
            ).replace(/'([^' {]*\{[^' ]*)'/g, "$1"),
          )
          .join("\n"),
        folder: change_dir,
        variables: Object.entries(set_env).map(([key, value]) => `${key}=${value}`),
      },
    ],
  );
  return { source, listed: toml.env_list, environments: new Map(environments) };
});

function fromIni(source: string, text: string): ToxSettings {
  const sections = text
    .replace(/\r/g, "")
    .replace(/^[ \t]*[#;].*\n/gm, "")
    .split(/^[ \t]*(?=\[[\w:{},. -]+\]\s*$)/m);
  const valueIn = (section: string | undefined, key: string): string | undefined =>
    new RegExp(`^([ \\t]*)(?:${key})[ \\t]*=(.*(?:\\n(?:\\1[ \\t]+.*)?)*)`, "m").exec(
      section ?? "",
    )?.[2];
  const base = sections.find((section) => section.startsWith("[testenv]"));
  const environments = new Map<string, ToxEnvironment>();
  for (const section of sections) {
    const header = /^\[testenv(?::(.*))?\]/.exec(section);
    for (const name of header ? expandBraces(header[1] ?? BASE) : []) {
      const linesOf = (key: string): string[] =>
        linesFor(name, valueIn(section, key) ?? valueIn(base, key) ?? "");
      environments.set(name, {
        script: linesOf("commands")
          .map((line) => (line.startsWith("-") ? "" : line))
          .join("\n"),
        folder: linesOf("change_?dir")[0] ?? ".",
        variables: linesOf("set_?env")
          .filter((line) => /^\w+\s*=/.test(line))
          .map((line) => line.replace(/^(\w+)\s*=\s*/, "$1=")),
      });
    }
  }
  const list =
    valueIn(
      sections.find((section) => /^\[(tox:)?tox\]/.test(section)),
      "env_?list",
    ) ?? "";
  return {
    source,
    listed: (list.match(/(?:[^\s,{]|\{[^{}]*\})+/g) ?? []).flatMap((name) => expandBraces(name)),
    environments,
  };
}

/** A line such as `lint: ruff check` is only for the environments with that word in their name. */
function linesFor(name: string, value: string): string[] {
  const lines = value
    .replace(/\\\n/g, " ")
    .split("\n")
    .map((line) => line.trim());
  return lines.filter(Boolean).flatMap((line) => {
    const [, condition, rest = ""] = /^([\w!{},.-]+):\s+(.*)/.exec(line) ?? [];
    if (condition === undefined) return line;
    const holds = (factor: string): boolean =>
      name.split("-").includes(factor.replace("!", "")) !== factor.startsWith("!");
    return condition.split(",").some((either) => either.split("-").every(holds)) ? rest : [];
  });
}
