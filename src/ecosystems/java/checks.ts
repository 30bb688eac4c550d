import { posix } from "node:path";
import { markedBy } from "../discovery/generated-paths.ts";
import { inOtherFolder } from "../discovery/other-folder.ts";
import type { Folder } from "../discovery/project-files.ts";
import type { Call, Ecosystem, Facts, Found, GeneratedPath, Program } from "../discovery/types.ts";

const SOURCE = /\.(java|kt|scala|groovy)$/;
const TEST = /(^|\/)src\/\w*[tT]est\/.*\.(java|kt|scala|groovy)$/;
const GRADLE_SCRIPT = /(^|\/)(build|settings)\.gradle(\.kts)?$/;

export const MAVEN: Ecosystem = {
  manifest: /^pom\.xml$/,
  programs: [
    {
      command: /^mvnw? .*(-D(skipTests|maven\.test\.skip)(?!=false)|\bdependency:|\bwrapper:)/,
      role: "setup",
    },
    {
      command: /^mvnw? (.* )?(test|package|verify|install)( |$)/,
      role: "test",
      ignoredFlags:
        /(?<=^mvn)w| (-B|--batch-mode|-V|-ntp|--no-transfer-progress|-U|-e|-q|clean|test|(-f|--file) pom\.xml)(?= |$)/g,
      stricterFlags: / (package|verify|install)\b/g,
      argv: mavenArgv,
      floor: junitIn("**/target/surefire-reports/TEST-*.xml"),
    },
    { command: /^mvnw? (.* )?[\w-]+:check\b/, role: "lint", argv: mavenArgv },
    { command: /\bmvnw?\b/, facts: mavenFacts },
  ],
  recipeOf: (words, folder) =>
    words[0] === "mvn"
      ? inOtherFolder(words, folder, { flag: /^(-f|--file)$/, manifest: "pom.xml" })
      : undefined,
  propose: (folder) => atTopOfBuild(folder, /^pom\.xml$/, ["mvn", "test"]),
};

export const GRADLE: Ecosystem = {
  manifest: /^(build|settings)\.gradle(\.kts)?$/,
  programs: [
    {
      command: /^gradlew? (?!.*-x test)(.* )?(test|check|build)( |$)/,
      role: "test",
      ignoredFlags: /(?<=^gradle)w| (--(no-daemon|stacktrace|info|scan)|clean|test)(?= |$)/g,
      stricterFlags: / (check|build)\b/g,
      argv: gradleArgv,
      floor: junitIn("**/build/test-results/**/*.xml"),
      // Gradle would call its tests up to date and write no report, and only a flag prevents that.
      obstacle: ({ line }, isInRecipe) =>
        isInRecipe && !/\bclean|--rerun/.test(line)
          ? "Gradle could replay old test results"
          : undefined,
    },
    {
      command: /^gradlew? (.* )?(\w+Check|detekt|lint|checkstyle\w*)( |$)/,
      role: "lint",
      argv: ({ folder, words }) => [...wrapperOr(folder, "gradlew", "gradle"), ...words.slice(1)],
    },
    { command: /\bgradlew?\b/, facts: gradleFacts },
  ],
  propose: (folder) =>
    atTopOfBuild(folder, /^(build|settings)\.gradle(\.kts)?$/, ["gradle", "test"]),
};

/** The build at the top runs its modules' tests. */
function atTopOfBuild(folder: Folder, manifest: RegExp, words: string[]): Found {
  const [own, ...above] = folder.upToRoot().map((each) => each.matching(manifest)[0]);
  if (own === undefined || above.some(Boolean)) return {};
  return {
    proposals: [
      { command: { words, folder: folder.path }, origin: "default", source: folder.fromRoot(own) },
    ],
  };
}

function junitIn(pattern: string): NonNullable<Program["floor"]> {
  return ({ folder }) => {
    const isUntested = folder.matching(SOURCE).length > 0 && folder.matching(TEST).length === 0;
    return isUntested ? undefined : { junit: folder.fromRoot(pattern) };
  };
}

/** `verify` checks all that `install` does, without writing to the local repository. */
function mavenArgv({ folder, words }: Call): string[] {
  const args = words.slice(1).filter((word) => !/^(-B|--batch-mode|clean)$/.test(word));
  return [
    ...wrapperOr(folder, "mvnw", "mvn"),
    "-B",
    ...args.map((word) => (word === "install" ? "verify" : word)),
  ];
}

function mavenFacts({ folder }: Call): Facts {
  const isGenerated = markedBy(/target\/(maven-status|classes|test-classes|surefire-reports)\//);
  const generated = besideEach(folder, /(^|\/)pom\.xml$/, "target/", isGenerated);
  // Maven copies resources and never takes one away, and compares sources by their times.
  const remove = generated.map(({ pattern }) => `${pattern}{classes,test-classes,maven-status}`);
  return {
    env: ["MAVEN_ARGS", "MAVEN_OPTS"],
    generated,
    rebuild: { incremental: ["**/*.{java,md}"], remove },
    isSlow: true,
  };
}

/** Gradle skips tests that are up to date or cached. Android's `test` has no `cleanTest` to match. */
function gradleArgv({ folder, words }: Call): string[] {
  const isAndroid = folder.matching(/(^|\/)AndroidManifest\.xml$/).length > 0;
  const args = words
    .slice(1)
    .filter((word) => !/^(clean|cleanTest|--scan|--(no-)?build-cache)$/.test(word));
  const fresh = isAndroid ? [...args, "--rerun-tasks"] : ["cleanTest", ...args, "--no-build-cache"];
  return [...wrapperOr(folder, "gradlew", "gradle"), ...fresh];
}

function gradleFacts({ folder }: Call): Facts {
  const isGenerated = markedBy(/build\/(classes|tmp|test-results|intermediates|reports)\//);
  const generated = [
    { pattern: "**/.gradle/" },
    { pattern: ".kotlin/" },
    ...besideEach(folder, GRADLE_SCRIPT, "build/", isGenerated),
    // A module needs no build script of its own.
    ...besideEach(folder, /(^|\/)src\/(main|test)\/.*$/, "build/", isGenerated),
  ];
  return { env: ["GRADLE_OPTS"], generated, isSlow: true };
}

/** A wrapper often loses its executable bit in an archive or on Windows. */
function wrapperOr(folder: Folder, wrapper: string, program: string): string[] {
  if (!folder.has(wrapper)) return [program];
  return folder.hasProgram(`./${wrapper}`) ? [`./${wrapper}`] : ["sh", wrapper];
}

/** `name` in each folder where a path ends in a match of `anchor`. */
function besideEach(
  folder: Folder,
  anchor: RegExp,
  name: string,
  isGenerated: GeneratedPath["isGenerated"],
): GeneratedPath[] {
  const homes = new Set(folder.matching(anchor).map((file) => file.replace(anchor, "")));
  const modules = [...homes].filter((home) => !/(^|\/)(src|target|build)(\/|$)/.test(home));
  return modules.map((home) => ({ pattern: posix.join(home, name), isGenerated }));
}
