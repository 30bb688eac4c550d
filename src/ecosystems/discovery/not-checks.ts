import { wordsOf } from "./roles.ts";

// A check ends by itself and changes no source. These rules find the scripts that break that.

const NO_CHECK_WORD =
  /^(watch(all)?|dev|serve|start|debug|open|interactive|(auto)?fix|write|update|deploy|publish|release|upload|clean|bench(marks?)?|perf|profile|fuzz(er|ing)?)$/;
/** A check may well call `clean` or `build:dev`, but none of these. */
const NO_CHECK_CALLS =
  /^(watch(all)?|debug|(auto)?fix|deploy|publish|release|upload|bench(marks?)?)$/;

const SIDE_EFFECTS: Record<string, RegExp[]> = {
  "would not end": [
    /(?<=\s)--(watch(All)?|ui|open|inspect-brk|inspect-wait|looponfail|pdb|continuous)(?![\w-]|[= ]false)/,
    /\b(tsc|vitest|mocha|rollup|webpack|babel|vite|ava|sass)\b[^&|;\n]* -w(?!\S)/,
    /\b(nodemon|ptw|watchexec|cypress open|(vitest|cargo|tsx|dotnet) watch|sphinx-autobuild|runserver)\b/,
    /\b(vite|vitest|next|nuxt|astro|webpack) (dev|serve)\b/,
    /\b(ng test|karma start)\b(?!.*(--watch[= ]false|--no-watch|--single-?run))/i,
  ],
  "rewrites files": [
    /(?<=\s)--(fix|write|apply|apply-unsafe|in-place)(?![\w-]|[= ]false)/,
    /\b(prettier|gofmt|gofumpt|goimports|shfmt)\b[^&|;\n]* -w(?!\S)/,
    /\b(clang-format|autopep8|yapf)\b[^&|;\n]* -i(?!\S)/,
    /\b(go|cargo( \+\S+)?|deno) fmt\b(?!.*--check)|\bdprint fmt\b|\bspotless(:a|A)pply\b/,
    /\bgo (generate|mod tidy(?!.*-diff))\b|\bdotnet format\b(?!.*--verify-no-changes)/,
    /(?<=(^|[&;]|-m|\brun)\s{0,20})(\S{0,200}\/)?(black|isort|ruff format|rustfmt)(?= |$)(?![^&|;\n]* (--check|--diff|-c\b))/m,
    /\blint-staged\b/,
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
  "installs or downloads something": [
    /\b(pip3?|apt|apt-get|brew|gem|cargo|go|conda|pipx|pyenv|rbenv|asdf|mise|nvm) (-\S+ )*install\b|^(curl|wget)\b.*https:/m,
  ],
  "is a benchmark or a fuzzer": [
    /\b(cargo( \+\S+)?|vitest|deno) (bench|fuzz)\b(?!.*--no-run)|\bgo test\b.* -fuzz(?=[= ])/,
    /\b(hyperfine|asv run)\b|--benchmark-only\b|--codspeed\b/,
    /^(node|tsx|python3?|bun) (\S*\/)?bench(marks?)?\b/m,
  ],
  "tests mutations of the code": [/\b(stryker run|mutmut run|cargo mutants)\b/],
  "builds a package or an image": [
    /\bpython[\d.]* -m build\b|\bsetup\.py .*\b(sdist|bdist\w*)\b|\b(uv|poetry|hatch|flit|pdm) build\b/,
    /\btwine check\b/,
    /\b(docker|podman) (buildx )?build\b(?![\s\S]*\b(docker|podman) run\b)/,
  ],
  "cannot fail": [/(?<=\s)--exit-zero\b/],
  publishes: [
    /\b(mvnw?|gradlew?)\b.* :?(release\b|publish[A-Z])|\bgoreleaser (?!check)|\bgh release\b|\bnuget push\b/,
    /(?<!\S)(publish|deploy|semantic-release|gh-pages)(?!\S)(?!.*--dry-run)/,
    /\b(git|docker) push\b|\bdocker\b[^&|;\n]* --push\b|\btwine upload\b|\baws s3 sync\b/,
    /(?<![\w.-])(coveralls|codecov)(?![\w.-])/,
  ],
};

export function whyNameIsNoCheck(name: string): string | undefined {
  const word = wordsOf(name).find((candidate) => NO_CHECK_WORD.test(candidate));
  return word && `"${word}" marks it as no check`;
}

/** `names` are those of the scripts and targets that it starts. */
export function whyCallsAreNoCheck(names: string[]): string | undefined {
  // `build:release` only names a configuration.
  const others = names.filter((name) => !/^(pre|post)?build\W(release|debug)$/.test(name));
  const found = others.find((name) => wordsOf(name).some((word) => NO_CHECK_CALLS.test(word)));
  return found && `it runs ${found}`;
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
