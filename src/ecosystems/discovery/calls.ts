import { posix } from "node:path";
import { remembered } from "../../support/memo.ts";
import { shorten } from "../../support/text.ts";
import type { Command } from "../shell/parse.ts";
import type { ProjectFiles } from "./project-files.ts";
import type { Call, Ecosystem, Program } from "./types.ts";

// A script that calls itself with one more argument each time would never be read to its end.
const MOST_CALLS = 5000;
const MOST_WORDS = 200;
/** No check is longer, and matching programs against a far longer line would take minutes. */
const LONGEST_COMMAND = 8192;
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

/** Works out what commands run, through scripts, make targets and the like, by reading alone. */
export class CallReader {
  readonly #tree: ProjectFiles;
  readonly #ecosystems: Ecosystem[];
  readonly #programs: (Program & { job: string })[];
  readonly #calls = new Map<string, Call>();

  constructor(tree: ProjectFiles, ecosystems: Ecosystem[]) {
    this.#tree = tree;
    this.#ecosystems = ecosystems;
    this.#programs = ecosystems.flatMap(({ programs = [] }, at) =>
      programs.map((program) => ({ ...program, job: `${at} ${program.name ?? program.role}` })),
    );
  }

  read(command: Command): Call {
    const { words, folder, needsShell = false, isRedirected = false } = command;
    const key = JSON.stringify([words, folder, needsShell, isRedirected]);
    return remembered(this.#calls, key, () => this.#identify(command));
  }

  partsOf({ recipe }: Call): Call[] {
    return (recipe?.commands ?? []).map((command) => this.read(command));
  }

  /** The call, and all that it starts. */
  reach(call: Call): [Call, ...Call[]] {
    const reached = new Set([call]);
    for (const current of reached) {
      if (reached.size > MOST_CALLS) break;
      for (const part of this.partsOf(current)) reached.add(part);
    }
    return [call, ...[...reached].slice(1)];
  }

  #identify(command: Command): Call {
    const folder = this.#tree.folder(command.folder);
    const call: Call = {
      command,
      folder,
      words: command.words,
      line: "",
      variables: {},
      recipe: undefined,
      program: undefined,
      programs: [],
    };
    if (command.words.join(" ").length > LONGEST_COMMAND) {
      const words = [shorten(command.words.join(" "), 80)];
      const obstacle = `it has a command of over ${LONGEST_COMMAND} characters`;
      const recipe = { commands: [], obstacle };
      return { ...call, command: { ...command, words }, words, recipe };
    }
    for (;;) {
      const { words } = call;
      const [, name, value = ""] = ASSIGNMENT.exec(words[0] ?? "") ?? [];
      if (name !== undefined) {
        call.variables[name] = value;
        call.words = words.slice(1);
        continue;
      }
      if (words.length > MOST_WORDS) break;
      call.recipe = this.#firstAnswer((ecosystem) => ecosystem.recipeOf?.(words, folder));
      const inner = call.recipe ? undefined : this.#firstAnswer((each) => each.unwrap?.(words));
      if (!inner) break;
      call.words = inner;
    }

    const [program = "", ...args] = call.words;
    call.line = [posix.basename(program), ...args].join(" ");
    const matches = (entry: Program, text: string): boolean =>
      entry.command.test(text) && (entry.when?.(call) ?? true);
    call.program = call.recipe
      ? undefined
      : this.#programs.find((entry) => entry.role && matches(entry, call.line));
    if (call.program?.role === "setup") return call;

    // A launcher such as `coverage run` writes files too, so these see the whole command.
    const whole = command.words.join(" ");
    const others = this.#programs.filter((entry) => !entry.role && matches(entry, whole));
    call.programs = call.program ? [call.program, ...others] : others;
    return call;
  }

  #firstAnswer<T>(ask: (ecosystem: Ecosystem) => T | undefined): T | undefined {
    for (const ecosystem of this.#ecosystems) {
      const answer = ask(ecosystem);
      if (answer !== undefined) return answer;
    }
    return undefined;
  }
}

/** Matches any of these programs anywhere in a line, as in `c8 mocha`, but not `jest.config.js`. */
export function anywhere(names: string): RegExp {
  return new RegExp(`(?<![\\w.=-])(${names})(\\.[cm]?js)?(?![\\w./:-])`);
}

/** The commands that do the work: neither a recipe, nor `echo` or the like. */
export function stepsAmong(calls: Call[]): Call[] {
  return calls.filter(({ recipe, program }) => !recipe && program?.role !== "setup");
}

export function textOf(calls: Call[]): string {
  return calls.map(({ command }) => command.words.join(" ")).join("\n");
}
