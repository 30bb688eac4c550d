// A check ends by itself and changes no source. These tell what would not, by name or by command.

const UNFIT_WORD =
  /^(watch(all)?|dev|serve|start|debug|open|interactive|(auto)?fix|write|update|deploy|publish|release|clean)$/;

const UNFIT_COMMANDS: [pattern: RegExp, effect: string][] = [
  [/(?<=\s)--watch(All)?(?![\w-]|[= ]false)/, "would not end"],
  [/(?<=\s)--(ui|open|inspect-brk|looponfail)(?![\w-]|[= ]false)/, "would not end"],
  [/\b(tsc|vitest|mocha|rollup|webpack|babel|vite|ava|sass)\b[^&|;\n]* -w(?!\S)/, "would not end"],
  [/\b(nodemon|ptw|watchexec|cypress open|(vitest|cargo|tsx) watch)\b/, "would not end"],
  [/\b(vite|vitest|next|nuxt|astro|webpack) (dev|serve)\b/, "would not end"],
  [/\b(ng test|karma start)\b(?!.*(--watch[= ]false|--no-watch|--single-?run))/i, "would not end"],
  [/(?<=\s)--(fix|write|apply|apply-unsafe|in-place)(?![\w-]|[= ]false)/, "rewrites files"],
  [/\b(prettier|gofmt|goimports|shfmt)\b[^&|;\n]* -w(?!\S)/, "rewrites files"],
  [/\b(jest|vitest|ava|playwright)\b[^&|;\n]* (-u|--update[\w-]*)(?!\S)/, "rewrites snapshots"],
  [/\b(go|cargo) fmt\b(?!.*--check)/, "rewrites files"],
  [/(?<!\S)(publish|deploy|semantic-release|gh-pages)(?!\S)(?!.*--dry-run)/, "publishes"],
  [/\b(git|docker) push\b|\btwine upload\b/, "publishes"],
];

export function hazardInName(name: string): string | undefined {
  const words = name.split(/[^\p{L}]+|(?<=\p{Ll})(?=\p{Lu})/u);
  const word = words.find((candidate) => UNFIT_WORD.test(candidate.toLowerCase()));
  return word && `"${word}" marks it as no check`;
}

export function hazardInCommands(commands: string): string | undefined {
  // What a script only prints, it does not do.
  const acting = commands.replace(/\b(echo|printf)\b[^&|;\n]*/g, "");
  for (const [pattern, effect] of UNFIT_COMMANDS) {
    const found = pattern.exec(acting)?.[0];
    // Only the ends: what lies between is the user's, and may be long.
    if (found) return `it ${effect} (${found.replace(/ .* /, " … ")})`;
  }
  return undefined;
}
