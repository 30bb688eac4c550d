import type { OptionSet } from "./options.ts";

export const TRUTH_WORDS = ["true", "false"];

/** Quotes reach us where no shell took them off, as in a package script on Windows. */
const ON = /^(["']?)true\1$/;
const OFF = /^(["']?)(false|no|off|never|0)\1$/i;

/** Puts the spellings that yargs cannot read with our declarations in a form that it can. */
export function respelled(
  args: readonly string[],
  options: OptionSet,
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

  return args.map((word, index) => {
    // `--strict true` and `--strict false`. The last mention of a switch counts.
    const isValue = TRUTH_WORDS.includes(word) && !taskNames.includes(word);
    const preceding = isValue ? switchEnding(args[index - 1] ?? "") : undefined;
    if (preceding !== undefined) return word === "true" ? `--${preceding}` : `--no-${preceding}`;

    // `--strict=true` and `--strict=false`. yargs refuses every value for a flag that takes none.
    const [, name, value = ""] = /^--?([\w-]+)=(.*)$/.exec(word) ?? [];
    if (valueCountOf(name) === 0 && ON.test(value)) return `--${name}`;
    if (valueCountOf(name) === 0 && OFF.test(value)) return `--no-${name}`;

    // `-C..`, which yargs reads as a flag with dots in its name.
    const [, letter, path] = /^-(\w)(\..*)$/s.exec(word) ?? [];
    return valueCountOf(letter) === 1 ? `-${letter}=${path}` : word;
  });
}
