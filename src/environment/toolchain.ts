import { basename, dirname, join, posix, resolve } from "node:path";
import { ECOSYSTEMS } from "../ecosystems/environment.ts";
import type {
  Check,
  EcosystemEnvironment,
  Program,
  Wanted,
} from "../ecosystems/environment-types.ts";
import { justRecipesReachedBy } from "../ecosystems/just/reached.ts";
import { parseMakefile } from "../ecosystems/make/makefile.ts";
import { recipesReachedBy } from "../ecosystems/make/reached.ts";
import { tasksReachedBy } from "../ecosystems/taskfile/reached.ts";
import { findExecutable } from "../platform/index.ts";
import { append } from "../support/lists.ts";
import { lazy, remembered } from "../support/memo.ts";
import { statAt, textAt } from "../support/optional-files.ts";
import type { DiskPath } from "../support/paths.ts";
import { withoutRepeats } from "../support/text.ts";
import { steadyLocation } from "./locations.ts";
import { type ProgramFile, programName, readProgram } from "./programs.ts";
import { behindShim } from "./version-managers.ts";

const LARGEST_SCRIPT = 256 * 1024;
/** Shims and `#!` lines can lead in a circle. */
const MOST_STEPS = 6;
const SHELL = /^(ba|da|z|k|fi)?sh$/;
/** Programs that run the commands of a file. */
const RECIPE_RUNNERS = new Map([
  ["make", { files: ["GNUmakefile", "makefile", "Makefile"], reachedBy: recipesReachedBy }],
  ["just", { files: ["justfile", "Justfile", ".justfile"], reachedBy: justRecipesReachedBy }],
  ["task", { files: ["Taskfile.yml", "Taskfile.yaml"], reachedBy: tasksReachedBy }],
]);

export interface Toolchain {
  programs: Program[];
  /** By version manager: the versions that it is set to, where we cannot find their programs. */
  unresolved: Map<string, string>;
  /** The ecosystems that the check uses, and whether its commands name one of their programs. */
  ecosystems: Map<EcosystemEnvironment, boolean>;
  /** The commands that the check may run: its own, and all those of its scripts. */
  commands: string;
  /** The same, less the recipes that the command does not lead to, such as `install`. */
  reachedCommands(): string;
}

/** Finds the programs behind checks. Tasks share most of them, so each is looked up once. */
export class ToolchainFinder {
  readonly #files = new Map<DiskPath, { file: ProgramFile | undefined }>();
  readonly #lookups = new Map<string, Lookup>();

  read(location: DiskPath): ProgramFile | undefined {
    return remembered(this.#files, location, () => ({ file: readProgram(location) })).file;
  }

  find(check: Check): Toolchain {
    const lookUp = (wanted: Wanted): Lookup => {
      const key = JSON.stringify([wanted, check.context]);
      return remembered(this.#lookups, key, () => this.#lookUp(wanted, check));
    };
    const [start = ""] = check.argv;
    const first = lookUp({ command: start });
    const isKnown = ECOSYSTEMS.some(
      (it) => it.selfContained?.test(start) || first.programs.some((program) => owns(it, program)),
    );
    const isLauncher = !isKnown || RECIPE_RUNNERS.has(programName(start));

    const commandLine = check.argv.join(" ");
    const files = isLauncher ? scriptsOf(check, first.programs) : [];
    const scripts = withPackageScripts(check, isLauncher ? [commandLine, ...files] : []);
    const mentioned = programsIn(scripts.join("\n")).map((command) => lookUp({ command }));

    const lookups = [first, ...mentioned];
    const named = lookups.flatMap(({ programs }) => programs);
    const ecosystems: Toolchain["ecosystems"] = new Map();
    for (const ecosystem of ECOSYSTEMS) {
      const own = named.filter((program) => owns(ecosystem, program)).map(({ name }) => name);
      if (own.length === 0 && !(isLauncher && hasProjectFile(ecosystem, check))) continue;
      ecosystems.set(ecosystem, own.length > 0);
      append(lookups, ecosystem.toolchain(check, own).map(lookUp));
    }
    const commands = [commandLine, ...scripts].join("\n");
    const runner = RECIPE_RUNNERS.get(first.programs[0]?.name ?? "");
    const [recipes] = files;
    return {
      programs: distinct(lookups.flatMap(({ programs }) => programs)),
      unresolved: new Map(lookups.flatMap(({ unresolved }) => unresolved)),
      ecosystems,
      commands,
      reachedCommands: lazy(() =>
        runner && recipes !== undefined
          ? withPackageScripts(check, runner.reachedBy(check.argv, recipes)).join("\n")
          : commands,
      ),
    };
  }

  /** A program, followed by its interpreters. */
  #lookUp(start: Wanted, check: Check): Lookup {
    const lookup: Lookup = { programs: [], unresolved: [] };
    let wanted: Wanted | undefined = start;
    let shimName: string | undefined;
    for (let step = 0; wanted && step < MOST_STEPS; step++) {
      const found = findExecutable(wanted.command, check.cwd, check.env);
      if (!found) break;
      const behind = behindShim(found, check);
      if (behind.kind === "found") {
        shimName ??= programName(wanted.command);
        wanted = { command: behind.location, chosenBy: behind.chosenBy };
        continue;
      }
      if (behind.kind === "unknown") {
        lookup.unresolved.push([behind.manager, behind.versions.join(" ")]);
      }
      const name = shimName ?? programName(wanted.command);
      shimName = undefined;
      const location = steadyLocation(found);
      const isOnPath: boolean = basename(wanted.command) === wanted.command;
      const chosenBy: string | undefined = wanted.chosenBy ?? (isOnPath ? "$PATH" : undefined);
      lookup.programs.push({ name, location, chosenBy });
      if (ECOSYSTEMS.some(({ standalone }) => standalone?.test(name))) break;
      const interpreter: Wanted | undefined = this.read(location)?.interpreter;
      // pyenv's pytest names its Python by path, so what chose the one chose the other.
      const isByPath = interpreter && basename(interpreter.command) !== interpreter.command;
      wanted = isByPath && chosenBy ? { ...interpreter, chosenBy } : interpreter;
    }
    return lookup;
  }
}

interface Lookup {
  programs: Program[];
  unresolved: [manager: string, versions: string][];
}

function owns(ecosystem: EcosystemEnvironment, { name, location }: Program): boolean {
  return ecosystem.programs.test(name) || (ecosystem.hasInstalled?.(location) ?? false);
}

function hasProjectFile({ projectFiles }: EcosystemEnvironment, { folders }: Check): boolean {
  return folders.some((folder) => projectFiles.some((name) => statAt(join(folder, name))));
}

/** The shell script that the command runs, or its Makefile. */
function scriptsOf({ argv, cwd }: Check, [program, interpreter]: Program[]): string[] {
  const name = program?.name ?? "";
  const files = (RECIPE_RUNNERS.get(name)?.files ?? []).map((file) => join(cwd, file));
  const script = argv.slice(1).find((word) => !word.startsWith("-"));
  if (SHELL.test(name) && script) files.push(resolve(cwd, script));
  if (program && SHELL.test(interpreter?.name ?? "")) files.push(program.location);
  return files.flatMap((file) => textAt(file, LARGEST_SCRIPT)?.replace(/(^|\s)#.*/g, "") ?? []);
}

function withPackageScripts(check: Check, scripts: string[]): string[] {
  const known = [check.argv.join(" "), ...scripts].join("\n");
  return [...scripts, ...ECOSYSTEMS.flatMap((it) => it.scriptsBehind?.(check, known) ?? [])];
}

/** The words of shell text that name a program of some ecosystem, or one in a `bin` folder. */
function programsIn(text: string): string[] {
  const spelledOut = text
    .replace(/\$[({]?(CC|CXX)\b/g, " cc ")
    .replace(/bin\/activate\b/g, "bin/python");
  const words = withoutRepeats(spelledOut.split(/[\s;&|()`"'=@]+/));
  const isKnown = (word: string): boolean =>
    /\bbin\/[\w.-]+$/.test(word) || ECOSYSTEMS.some((it) => it.programs.test(programName(word)));
  // What the check compiles, as `go build -o bin/app` does, is its product and not its tool.
  const products = lazy(() => compiledBy(text));
  const isProduct = (word: string): boolean =>
    /^[^/].*\//.test(word) && products().has(posix.normalize(word));
  return words.filter((word) => isKnown(word) && !isProduct(word));
}

function compiledBy(text: string): Set<string> {
  const recipes = [...parseMakefile(text).values()].flatMap(({ recipe }) => recipe);
  const outputs = [text, ...recipes].join("\n").matchAll(/\s-o[ =]?([^\s;&|]+)/g);
  return new Set([...outputs].map(([, path = ""]) => posix.normalize(path)));
}

/** `python` and `python3` in one folder are one program. */
function distinct(programs: Program[]): Program[] {
  const seen = new Map<string, Program>();
  for (const program of programs) {
    remembered(seen, `${program.name} ${dirname(program.location)}`, () => program);
  }
  return [...seen.values()];
}
