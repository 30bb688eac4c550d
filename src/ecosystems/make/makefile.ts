import { append } from "../../support/lists.ts";
import { remembered } from "../../support/memo.ts";
import { withoutRepeats } from "../../support/text.ts";

export interface Rule {
  prerequisites: string[];
  /** With the variables that have a plain value filled in. */
  recipe: string[];
}

const MOST_DEPTH = 8;
const LONGEST_VALUE = 8192;
const ASSIGNMENT = /^(?:(?:export|override)\s+)*([\w.-]+)\s*([:?+!]*)=\s*(.*)$/s;
const RULE = /^([^\s:=#][^:=]*)::?(?![:=])([^;]*)(?:;(.*))?$/;
const REFERENCE = /\$[({](?:call )?([\w.-]+)(?::([^=(){}]*)=([^(){}]*))?[)}]/g;

/**
 * The rules that can be seen by reading. Asking make would run the file's `$(shell …)` calls, so
 * functions and included files are left as they are.
 */
export function parseMakefile(text: string): Map<string, Rule> {
  const lines = text
    .replace(/\\\r?\n\s*/g, " ")
    .replace(/^define\b[\s\S]*?^endef\b/gm, "")
    .split(/\r?\n/)
    .map((line) => (line.startsWith("\t") ? line : line.replace(/#.*/, "").trim()));
  const variables = variablesIn(lines);
  const words = (list: string): string[] => expanded(list, variables).match(/[^\s|]+/g) ?? [];

  const rules = new Map<string, Rule>();
  let current: [string, Rule][] = [];
  const addToRecipes = (command: string): void => {
    for (const [target, { recipe, prerequisites }] of current) {
      recipe.push(
        expanded(command, variables)
          .replaceAll("$@", target)
          .replaceAll("$<", prerequisites[0] ?? "$<")
          .replaceAll("$^", prerequisites.join(" "))
          .replace(/^[\s@+-]+/, ""),
      );
    }
  };
  for (const line of lines) {
    if (line.startsWith("\t")) {
      addToRecipes(line);
      continue;
    }
    const [, targets, prerequisites = "", command] = RULE.exec(line) ?? [];
    if (targets === undefined || /^[^$]*=/.test(prerequisites)) continue;
    current = words(targets).map((target) => [
      target,
      remembered(rules, target, () => ({ prerequisites: [], recipe: [] })),
    ]);
    for (const [, rule] of current) append(rule.prerequisites, words(prerequisites));
    if (command) addToRecipes(command);
  }
  for (const rule of rules.values()) rule.prerequisites = withoutRepeats(rule.prerequisites);
  return rules;
}

/** The target, what it depends on, and what its recipes hand to another make. */
export function targetsBehind(rules: Map<string, Rule>, target: string): string[] {
  const reached = new Set([target]);
  for (const name of reached) {
    const { prerequisites = [], recipe = [] } = rules.get(name) ?? {};
    const calls = recipe.filter((line) => /\bMAKE\b|\bmake\b/.test(line));
    const called = calls.flatMap((line) => line.split(/\s+/)).filter((word) => rules.has(word));
    for (const next of [...prerequisites, ...called]) reached.add(next);
  }
  return [...reached];
}

/** What `make` makes when it is given no target. */
export function defaultGoal(rules: Map<string, Rule>, text: string): string | undefined {
  const declared = /^\.DEFAULT_GOAL\s*:?=\s*(\S+)/m.exec(text)?.[1];
  return declared ?? [...rules.keys()].find((target) => !/^\.|%/.test(target));
}

export function recipesOf(rules: Map<string, Rule>, targets: string[]): string[] {
  return targets.flatMap((target) => rules.get(target)?.recipe ?? []);
}

export function isPhony(rules: Map<string, Rule>, target: string): boolean {
  return rules.get(".PHONY")?.prerequisites.includes(target) ?? false;
}

function variablesIn(lines: string[]): Map<string, string> {
  const variables = new Map([
    ["RM", "rm -f"],
    ["CC", "cc"],
    ["CXX", "c++"],
    ["AR", "ar"],
    ["MAKE", "make"],
  ]);
  for (const line of lines) {
    const [, name, operator, value = ""] = ASSIGNMENT.exec(line) ?? [];
    if (name === undefined || operator === "!" || name === "MAKE") continue;
    variables.set(name, operator === "+" ? `${variables.get(name) ?? ""} ${value}` : value);
  }
  return variables;
}

function expanded(text: string, variables: Map<string, string>): string {
  let result = text;
  for (let depth = 0; depth < MOST_DEPTH && result.length < LONGEST_VALUE; depth++) {
    result = result.replace(REFERENCE, (whole, name: string, from?: string, to = "") => {
      const value = variables.get(name);
      if (value === undefined || from === undefined) return value ?? whole;
      const [old, fresh] = [from.replace(/^%/, ""), to.replace(/^%/, "")];
      if (value.includes("$") || fresh.includes("%")) return whole;
      const swapped = (word: string): string =>
        word.endsWith(old) ? word.slice(0, word.length - old.length) + fresh : word;
      return value.split(/\s+/).map(swapped).join(" ");
    });
  }
  return result;
}
