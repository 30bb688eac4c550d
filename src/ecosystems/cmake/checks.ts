import { isWindows } from "../../platform/index.ts";
import { withoutRepeats } from "../../support/text.ts";
import { generatorProgram } from "../c/checks.ts";
import { type GeneratedBuild, stepsOf } from "../c/generated-build.ts";
import type { Folder } from "../discovery/project-files.ts";
import { isPartOfBuildAbove } from "../discovery/subprojects.ts";
import type { Context, Ecosystem, Found } from "../discovery/types.ts";

const MANIFEST = "CMakeLists.txt";
const BUILD_FOLDER = "build-checkpoint";
const ENABLES_TESTS = /^[^#\n]*\b(enable_testing\s*\(|include\s*\(\s*CTest\b)/im;
const OPTION = /^[ \t]*(?:cmake_dependent_)?option\s*\(\s*(\w+)\s+(?:"[^"]*"\s*)?([^\s)]*)/gim;
const CONDITION = /^[ \t]*if\s*\(\s*(\w+)\s*\)/gim;
const TESTS_OPTION = /^([A-Z0-9]+_)*?((BUILD|ENABLE|WITH)_)?(UNIT_?)?TEST(S|ING)?$/i;
/** These need tools or libraries that CI installs, and most machines lack. */
const SPECIAL_OPTION = /VALGRIND|SANITI|SAN$|SAFE_STACK|COVERAGE|FUZZ|BENCH|DOC|TIDY/i;
/** With these, CI takes a compiler's warning for a failure. */
const WARNINGS_FAIL =
  /^-DCMAKE_(COMPILE_WARNING_AS_ERROR=(ON|1|TRUE)$|C(XX)?_FLAGS=(?=.*-Werror)( ?-(W|pedantic)\S*)+$)/;

export const CMAKE: Ecosystem = {
  manifest: /^CMakeLists\.txt$/,
  programs: [generatorProgram(/^(cmake(?! -E)|ctest)\b/, MANIFEST)],
  propose,
};

function propose(folder: Folder, context: Context): Found {
  if (!folder.has(MANIFEST) || isPartOfBuildAbove(folder.tree, folder.fromRoot(MANIFEST)))
    return {};
  const built = folder.fromRoot(BUILD_FOLDER);
  const hasTests = folder
    .matching(/(^|\/)CMakeLists\.txt$|\.cmake$/)
    .filter((file) => !/CMakeFiles|CTestTestfile|_deps\//.test(file))
    .some((file) => ENABLES_TESTS.test(folder.text(file)));
  // Visual Studio builds several configurations, and CTest must be told which.
  const which = isWindows ? ["-C", "Debug"] : [];
  const ctest = ["ctest", "--test-dir", BUILD_FOLDER, "--output-on-failure", ...which];

  const build: GeneratedBuild = {
    manifest: MANIFEST,
    program: /^(cmake|ctest)\b/,
    buildFolder: BUILD_FOLDER,
    configure: {
      words: ["cmake", "-S", ".", "-B", BUILD_FOLDER, ...optionsFor(folder, context)],
      output: "CMakeCache.txt",
    },
    build: {
      words: ["cmake", "--build", BUILD_FOLDER],
      definition: { outputs: [built, `!${built}/Testing`, `!${built}/**/CMakeFiles`] },
    },
    test: hasTests ? { words: ctest, env: ["GTEST_FILTER"] } : undefined,
  };
  return { proposals: stepsOf(build, folder, context) };
}

/** The project's options that are off by default, and that CI turns on or that build the tests. */
function optionsFor(folder: Folder, { ciCalls }: Context): string[] {
  const inCi = ciCalls.flatMap(({ words }) => words);
  const isOnInCi = (name: string): boolean =>
    new RegExp(`-D ?${name}(:BOOL)?=(ON|1|TRUE|YES)\\b`, "i").test(inCi.join(" ")) &&
    !SPECIAL_OPTION.test(name);
  const names = optionsThatAreOff(folder.text(MANIFEST)).filter(
    (name) => TESTS_OPTION.test(name) || isOnInCi(name),
  );
  const strictness = inCi.filter((word) => WARNINGS_FAIL.test(word));
  return withoutRepeats([...names.map((name) => `-D${name}=ON`), ...strictness]);
}

/** `if(ENABLE_TESTS)` works without a declaration. CTest's module declares BUILD_TESTING. */
function optionsThatAreOff(text: string): string[] {
  const declared = [...text.matchAll(OPTION)];
  const given = [...text.matchAll(/^[ \t]*set\s*\(\s*(\w+)/gim), ...declared];
  const known = new Set(given.map(([, name]) => name));
  if (/include\s*\(\s*CTest\b/i.test(text)) known.add("BUILD_TESTING");
  return [
    ...declared.filter(([, , value = ""]) => /^(OFF|FALSE|NO|0|)$/i.test(value)),
    ...[...text.matchAll(CONDITION)].filter(([, name]) => !known.has(name)),
  ].map(([, name = ""]) => name);
}
