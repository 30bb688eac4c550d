import { HEADER_ENDINGS, SOURCE_ENDINGS } from "../c/checks.ts";
import { type Folder, oncePerFolder } from "../discovery/project-files.ts";
import type { Facts } from "../discovery/types.ts";
import { isPhony, recipesOf, targetsBehind } from "./makefile.ts";
import { COMPILED_SOURCE } from "./products.ts";
import type { MakeCall } from "./recipes.ts";

/** Make knows only the dependencies that it is told, and compares them by their times. */
export function rebuildFacts(
  { makefile: { rules, text }, target }: MakeCall,
  folder: Folder,
): Facts {
  const sources = folder.matching(COMPILED_SOURCE);
  const mayBeSkipped = (name: string): boolean =>
    !isPhony(rules, name) &&
    (name === target
      ? sources.some((file) => file.startsWith(`${name}.`))
      : rules.has(name) || !folder.has(name));
  const made = targetsBehind(rules, target).filter(mayBeSkipped);
  if (made.length === 0) return {};

  const isUndeclared = (name: string): boolean => {
    const { prerequisites = [] } = rules.get(name) ?? {};
    const words = recipesOf(rules, [name]).flatMap((line) => line.split(/\s+/));
    return words.some((word) => COMPILED_SOURCE.test(word) && !prerequisites.includes(word));
  };
  const followsSources = sources.length > 0 && !made.some(isUndeclared) && !includesSources(folder);
  const followsHeaders =
    followsSources && /-M(M?D|M)\b/.test(text) && /^[-s]?include\b/m.test(text);
  const endings = [followsSources && SOURCE_ENDINGS, followsHeaders && HEADER_ENDINGS, "md"].filter(
    Boolean,
  );
  return {
    rebuild: {
      incremental: [endings.length > 1 ? `**/*.{${endings.join(",")}}` : "**/*.md"],
      setEnv: { MAKEFLAGS: "-B" },
    },
    // A generated file that is committed is then written again.
    allowRewrite: made.filter(
      (name) => rules.get(name)?.recipe.length && folder.tree.isTracked(folder.fromRoot(name)),
    ),
  };
}

/** A test that includes `../parser.c` depends on it without make knowing. */
const includesSources = oncePerFolder((folder) =>
  folder
    .matching(/\.(c|cc|cpp|cxx|h|hpp)$/)
    .some((file) => /^[ \t]*#\s*include\s*["<].*\.(c|cc|cpp|cxx)[">]/m.test(folder.text(file))),
);
