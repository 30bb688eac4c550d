import type { OptionSet } from "./options.ts";

export const TRUTH_WORDS = ["true", "false"];

/** Quotes reach us where no shell took them off, as in a package script on Windows. */
const ON = /^(["']?)true\1$/;
const OFF = /^(["']?)(false|no|off|never|0|)\1$/i;
const QUOTED = /^(["'])(.+)\1$/s;
/** Its value is prose, which may begin and end with a quote of its own. */
const FREE_TEXT = "description";

/** Puts the spellings that yargs cannot read with our declarations in a form that it can. */
export function respelled(
  args: readonly string[],
  { name: command, options }: { name: string; options: OptionSet },
  taskNames: readonly string[],
): string[] {
  const valueCountOf = (typed: string | undefined): number | undefined =>
    Object.entries(options).find(
      ([name, { declaration }]) => typed !== undefined && [name, declaration.alias].includes(typed),
    )?.[1].declaration.valueCount;

  /** In `-qv false`, the value belongs to the last letter. */
  const switchEnding = (word: string): string | undefined => {
    const names = word.startsWith("--") ? [word.slice(2)] : [...word.slice(1)];
    const areSwitches = word.startsWith("-") && names.every((name) => valueCountOf(name) === 0);
    return areSwitches ? names.at(-1) : undefined;
  };

  const commandAt = args.indexOf(command);
  const wordBefore = (index: number): string =>
    args[index - (index === commandAt + 1 ? 2 : 1)] ?? "";

  return args.map((word, index) => {
    // `-verbose` and `-help`, which begin with their own short form. `-staged` stays a mistake.
    if (/^-\w\w+$/.test(word) && options[word.slice(1)]?.declaration.alias === word.charAt(1))
      return `-${word}`;

    // `--strict true` and `--strict false`. The last mention of a switch counts.
    const isValue = TRUTH_WORDS.includes(word) && !taskNames.includes(word);
    const preceding = isValue ? switchEnding(wordBefore(index)) : undefined;
    if (preceding !== undefined) return word === "true" ? `--${preceding}` : `--no-${preceding}`;

    // `--strict=true` and `--strict=false`. yargs refuses every value for a flag that takes none.
    const [, name, value = ""] = /^--?([\w-]+)=(.*)$/.exec(word) ?? [];
    if (valueCountOf(name) === 0 && ON.test(value)) return `--${name}`;
    if (valueCountOf(name) === 0 && OFF.test(value)) return `--no-${name}`;
    const unquoted = word.startsWith("--") && name !== FREE_TEXT && QUOTED.exec(value)?.[2];
    if (valueCountOf(name) === 1 && unquoted) return `--${name}=${unquoted}`;

    // `-C..`, which yargs reads as a flag with dots in its name.
    const [, letter, path] = /^-(\w)(\..*)$/s.exec(word) ?? [];
    return valueCountOf(letter) === 1 ? `-${letter}=${path}` : word;
  });
}
