import { posix } from "node:path";
import type { Folder } from "../discovery/project-files.ts";
import type { Ecosystem, Recipe } from "../discovery/types.ts";
import { commandsIn } from "./parse.ts";

const SHELL_NAME = /^(ba|da|z)?sh$/;
const SCRIPT_FOLDER = /"?\$\(dirname (-- )?"?\$(0|\{BASH_SOURCE(\[0\])?\})"?\)"?/g;

export const SHELL: Ecosystem = {
  programs: [
    {
      command:
        /^(for|case|echo|printf|:|true|exit|return|set|shopt|unset|export|source|\.|trap|shift|local|read|test|\[\[?|which|command|type|pwd|env|printenv|ls|cat|head|tail|tee|sed|awk|jq|tr|cut|sort|wc|uname|nproc|date|sleep|dirname|basename|mkdir|rmdir|rm|rimraf|del-cli|shx|cp|mv|ln|touch|chmod|tar|unzip|curl|wget|sudo|apt|apt-get|brew|choco|git(?! diff))( |$)/,
      // `./test` is the project's program, and not the shell's.
      when: ({ words: [program = ""] }) => !/^[^/].*\//.test(program),
      role: "setup",
    },
    { command: /^\S+ (--version|-V|version|--help)( -v| --verbose)?$/, role: "setup" },
    // What is left of `bash <(curl …)` and `curl … | sh`.
    { command: /^(ba)?sh( -s)?( <)?$/, role: "setup" },
    // As a task, it would start itself.
    { command: /^checkpoint(-runner)?( |$)/, role: "setup" },
    { command: /^shellcheck /, role: "lint", name: "shellcheck" },
    { command: /^shfmt .*-d\b/, role: "format", name: "shfmt" },
    { command: /^bats /, role: "test" },
    ...["actionlint", "codespell", "typos", "yamllint"].map((name) => ({
      command: new RegExp(`^${name}( |$)`),
      role: "lint" as const,
      name,
    })),
  ],

  unwrap([program = "", ...rest]) {
    const isLauncher = /^(env|time|exec|nice|xvfb-run|cross-env)$/.test(program);
    const start = rest.findIndex((word) => !word.startsWith("-"));
    return isLauncher && start >= 0 ? rest.slice(start) : undefined;
  },

  recipeOf(words, folder) {
    const [program = "", ...rest] = words;
    if (!SHELL_NAME.test(program))
      return program.includes("/") ? scriptAt(program, folder) : undefined;
    const [argument = ""] = rest.filter((word) => !word.startsWith("-"));
    const isInline = rest.some((word) => /^-\w*c$/.test(word));
    return isInline
      ? { commands: commandsIn(argument, folder.path), isIndivisible: true }
      : scriptAt(argument, folder, true);
  },
};

function scriptAt(path: string, folder: Folder, isShell = false): Recipe | undefined {
  const { name, base } = posix.parse(path);
  // These are the build tools themselves.
  if (/^(mvnw|gradlew)$/.test(base) || !folder.tree.folder(".").has(folder.fromRoot(path)))
    return undefined;
  const text = folder.text(path);
  if (!isShell && !/^#!.*\b(ba|da|z)?sh\b/.test(text)) return undefined;

  return {
    name,
    commands: commandsIn(text.replace(SCRIPT_FOLDER, posix.dirname(path)), folder.path),
    isIndivisible: true,
    mayPrepare: true,
  };
}
