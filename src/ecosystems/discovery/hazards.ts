// A check ends by itself and changes no source. These tell what would not, by name or by command.

const UNFIT_WORD =
  /^(watch(all)?|dev|serve|start|debug|open|interactive|(auto)?fix|write|update|deploy|publish|release|clean)$/;

const UNFIT_COMMANDS: Record<string, RegExp[]> = {
  "would not end": [
    /(?<=\s)--(watch(All)?|ui|open|inspect-brk|looponfail)(?![\w-]|[= ]false)/,
    /\b(tsc|vitest|mocha|rollup|webpack|babel|vite|ava|sass)\b[^&|;\n]* -w(?!\S)/,
    /\b(nodemon|ptw|watchexec|cypress open|(vitest|cargo|tsx) watch)\b/,
    /\b(vite|vitest|next|nuxt|astro|webpack) (dev|serve)\b/,
    /\b(ng test|karma start)\b(?!.*(--watch[= ]false|--no-watch|--single-?run))/i,
  ],
  "rewrites files": [
    /(?<=\s)--(fix|write|apply|apply-unsafe|in-place)(?![\w-]|[= ]false)/,
    /\b(prettier|gofmt|gofumpt|goimports|shfmt)\b[^&|;\n]* -w(?!\S)/,
    /\b(clang-format|autopep8|yapf)\b[^&|;\n]* -i(?!\S)/,
    /\b(go|cargo) fmt\b(?!.*--check)/,
    /(?<=(^|[&;]|-m|\brun)\s*)(black|isort|ruff format|rustfmt)(?= )(?![^&|;\n]* (--check|--diff|-c\b))/m,
    /\blint-staged\b|\bpre-commit run\b/,
  ],
  "rewrites snapshots": [/\b(jest|vitest|ava|playwright)\b[^&|;\n]* (-u|--update[\w-]*)(?!\S)/],
  "changes the repository": [
    /\bgit (add|commit|checkout|reset|clean|stash|pull)(?![\w-])/,
    /\b(npm|pnpm|yarn) version (major|minor|patch)\b/,
  ],
  "changes the system": [
    /(?<![\w-])sudo(?= )|\bnpm (i|install) (-g|--global)\b/,
    /\b(terraform|kubectl) (apply|destroy|delete)\b|\bprisma (db push|migrate (dev|reset))\b/,
  ],
  publishes: [
    /(?<!\S)(publish|deploy|semantic-release|gh-pages)(?!\S)(?!.*--dry-run)/,
    /\b(git|docker) push\b|\bdocker\b[^&|;\n]* --push\b|\btwine upload\b|\baws s3 sync\b/,
    /(?<![\w.-])(coveralls|codecov)(?![\w.-])/,
  ],
};

export function hazardInName(name: string): string | undefined {
  const words = name.split(/[^\p{L}]+|(?<=\p{Ll})(?=\p{Lu})/u);
  const word = words.find((candidate) => UNFIT_WORD.test(candidate.toLowerCase()));
  return word && `"${word}" marks it as no check`;
}

export function hazardInCommands(commands: string): string | undefined {
  // What a script only prints, it does not do.
  const acting = commands.replace(/\b(echo|printf)\b[^&|;\n]*/g, "");
  for (const [effect, patterns] of Object.entries(UNFIT_COMMANDS)) {
    const found = patterns.map((pattern) => pattern.exec(acting)?.[0]).find(Boolean);
    // Only the ends: what lies between is the user's, and may be long.
    if (found) return `it ${effect} (${found.replace(/ .* /, " … ")})`;
  }
  return undefined;
}
