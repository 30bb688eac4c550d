// A check ends by itself and changes no source. These rules find the scripts that break that.

const NO_CHECK_WORD =
  /^(watch(all)?|dev|serve|start|debug|open|interactive|(auto)?fix|write|update|deploy|publish|release|clean)$/;

const SIDE_EFFECTS: Record<string, RegExp[]> = {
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

export function whyNameIsNoCheck(name: string): string | undefined {
  const words = name.split(/[^\p{L}]+|(?<=\p{Ll})(?=\p{Lu})/u);
  const word = words.find((candidate) => NO_CHECK_WORD.test(candidate.toLowerCase()));
  return word && `"${word}" marks it as no check`;
}

export function whyCommandsAreNoCheck(commands: string): string | undefined {
  // `echo try --fix` fixes nothing.
  const acting = commands.replace(/\b(echo|printf)\b[^&|;\n]*/g, "");
  for (const [effect, patterns] of Object.entries(SIDE_EFFECTS)) {
    const found = patterns.map((pattern) => pattern.exec(acting)?.[0]).find(Boolean);
    // The middle of a match is the user's own arguments, which may be long.
    if (found) return `it ${effect} (${found.replace(/ .* /, " … ")})`;
  }
  return undefined;
}
