import type { Call, Facts, Program } from "../discovery/types.ts";
import { SOME_TESTS } from "../discovery/types.ts";

/** Only -v names each test, and -count=1 keeps Go from replaying a cached result. */
const TEST_FLAGS: [flag: string, present: RegExp][] = [
  ["-v", / -(v|json)\b/],
  ["-count=1", / -count[= ]/],
];
const REPORT_FLAGS = / --?(coverprofile|covermode|coverpkg)[= ]\S+| -(cover|json)(?= |$)/g;
/** Among words that are joined by NUL. */
const DROPPED_ARGUMENTS =
  /(^|\0)(--?(cover(profile|mode|pkg)|bench|benchtime)[=\0][^\0]+|-(json|benchmem)(?=\0|$))/g;

export const GO_PROGRAMS: Program[] = [
  { command: /^go (get|install|env|list|clean|mod (download|verify)|tool cover)\b/, role: "setup" },
  {
    command: /^go test\b/,
    role: "test",
    ignoredFlags: new RegExp(
      `${REPORT_FLAGS.source}| -(count[= ]1|failfast|benchmem|(timeout|bench|benchtime)[= ]\\S+)(?= |$)| \\.$`,
      "g",
    ),
    stricterFlags: / -(race|shuffle[= ]on|vet[= ]all)\b/g,
    argv({ words }) {
      const rest = words
        .slice(2)
        .join("\0")
        .replace(DROPPED_ARGUMENTS, "")
        .split("\0")
        .filter(Boolean);
      return ["go", "test", ...lackedFlags(` ${rest.join(" ")}`), ...rest];
    },
    // With -bench it runs the tests as well, unless -run keeps it from that.
    obstacle: ({ line }, isInRecipe) =>
      / -bench[= ]/.test(line) && (isInRecipe || / -run[= ]/.test(line))
        ? "it is a benchmark"
        : undefined,
    floor({ folder, line }, isInRecipe) {
      const isUntested =
        folder.matching(/\.go$/).length > 0 && folder.matching(/_test\.go$/).length === 0;
      return isUntested ||
        (isInRecipe && line.includes(" -json")) ||
        / -(c|run[= ]\S*\^\$)( |$)/.test(line)
        ? undefined
        : SOME_TESTS;
    },
    facts: testFacts,
  },
  {
    command: /^gotestsum\b/,
    role: "test",
    facts: { setEnv: { GOFLAGS: "-count=1" }, forbid: ["(cached)"] },
  },
  { command: /^go vet\b/, role: "lint", name: "vet" },
  {
    command: /^golangci-lint run\b/,
    role: "lint",
    name: "golangci-lint",
    ignoredFlags: / (\.\/\.\.\.|--timeout[= ]\S+)/g,
  },
  { command: /^staticcheck\b/, role: "lint", name: "staticcheck" },
  {
    command: /^(gofmt|gofumpt|goimports) (.* )?-[ld]\b/,
    role: "format",
    name: "gofmt",
    // It exits 0 whatever it finds, and prints the names of the files.
    facts: (_, isInRecipe) => (isInRecipe ? {} : { forbid: [".go"] }),
  },
  {
    command: /^go build\b/,
    role: "build",
    obstacle: (_, isInRecipe) => (isInRecipe ? undefined : "go test compiles the same packages"),
  },
  {
    command: /\bgo (test|vet|build)\b/,
    obstacle: whyNotHere,
    facts: { env: ["GOFLAGS"], isSlow: true },
  },
];

function lackedFlags(line: string): string[] {
  return TEST_FLAGS.filter(([, present]) => !present.test(line)).map(([flag]) => flag);
}

/** A recipe's flags are not ours to change. If it sets GOFLAGS itself, a replay still fails the run. */
function testFacts({ line }: Call, isInRecipe: boolean): Facts {
  const lacked = isInRecipe ? lackedFlags(line) : [];
  return lacked.length > 0 ? { setEnv: { GOFLAGS: "-v -count=1" }, forbid: ["\t(cached)"] } : {};
}

function whyNotHere({ variables, line }: Call): string | undefined {
  const isCross = line.startsWith("go test") && ("GOOS" in variables || "GOARCH" in variables);
  return isCross ? "it builds for another platform" : undefined;
}
