const HEADER = /^@?([A-Za-z_][\w-]*)[^:\n]*:(?!=)/;

/** The text of the recipes that this call of just is seen to reach. */
export function justRecipesReachedBy(argv: readonly string[], justfile: string): string[] {
  const recipes = new Map<string, string>();
  const withAliasesAsRecipes = justfile.replace(/^alias +([\w-]+) *:=/gm, "$1: ");
  // A recipe runs up to the next line that is not indented.
  for (const block of withAliasesAsRecipes.split(/\n(?=\S)/)) {
    const name = HEADER.exec(block)?.[1];
    if (name) recipes.set(name, `${recipes.get(name) ?? ""}${block}\n`);
  }

  const named = argv.slice(1).filter((word) => recipes.has(word));
  const reached = new Set(named.length > 0 ? named : [...recipes.keys()].slice(0, 1));
  for (const name of reached) {
    const [header = "", ...body] = (recipes.get(name) ?? "").split("\n");
    const calls = [header.replace(HEADER, ""), ...body.filter((line) => /\bjust/.test(line))];
    for (const word of calls.join(" ").split(/[^\w-]+/)) if (recipes.has(word)) reached.add(word);
  }
  return [...reached].map((name) => recipes.get(name) ?? "");
}
