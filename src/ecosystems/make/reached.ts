import { defaultGoal, parseMakefile, recipesOf, targetsBehind } from "./makefile.ts";

/** The commands of a Makefile that this call of make is seen to reach. */
export function recipesReachedBy(argv: readonly string[], makefile: string): string[] {
  const rules = parseMakefile(makefile);
  // `make -o node_modules test` takes that target for finished.
  for (const [at, word] of argv.entries()) if (argv[at - 1] === "-o") rules.delete(word);
  const named = argv.slice(1).filter((word) => rules.has(word));
  const goals = named.length > 0 ? named : [defaultGoal(rules, makefile) ?? ""];
  return goals.flatMap((goal) => recipesOf(rules, targetsBehind(rules, goal)));
}
