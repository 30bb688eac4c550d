import { isWindows } from "../../platform/index.ts";
import { withoutRepeats } from "../../support/text.ts";
import { generatorProgram, originOfGenerator, ownBuildFolder } from "../c/checks.ts";
import { textOf } from "../discovery/calls.ts";
import type { Folder } from "../discovery/project-files.ts";
import { isPartOfBuildAbove } from "../discovery/subprojects.ts";
import {
  type Context,
  type Ecosystem,
  type Found,
  type Proposal,
  SOME_TESTS,
} from "../discovery/types.ts";

const MANIFEST = "CMakeLists.txt";
const BUILD_FOLDER = "build-checkpoint";
const ENABLES_TESTS = /^[^#\n]*\b(enable_testing\s*\(|include\s*\(\s*CTest\b)/im;
const OPTION = /^[ \t]*(?:cmake_dependent_)?option\s*\(\s*(\w+)\s+(?:"[^"]*"\s*)?([^\s)]*)/gim;
const TESTS_OPTION = /^([A-Z0-9]+_)*?((BUILD|ENABLE|WITH)_)?(UNIT_?)?TEST(S|ING)?$/i;
/** These need tools or libraries that CI installs, and most machines lack. */
const SPECIAL_OPTION = /VALGRIND|SANITI|SAN$|SAFE_STACK|COVERAGE|FUZZ|BENCH|DOC|TIDY/i;

export const CMAKE: Ecosystem = {
  manifest: /^CMakeLists\.txt$/,
  programs: [generatorProgram(/^(cmake(?! -E)|ctest)\b/, MANIFEST)],
  propose,
};

function propose(folder: Folder, context: Context): Found {
  const source = folder.fromRoot(MANIFEST);
  if (!folder.has(MANIFEST) || isPartOfBuildAbove(folder.tree, source)) return {};
  const origin = originOfGenerator(/^(cmake|ctest)\b/, folder, context);
  const step = (name: string, words: string[], rest: Partial<Proposal>): Proposal => ({
    name,
    command: { words, folder: folder.path },
    origin,
    source,
    ...rest,
  });
  const built = folder.fromRoot(BUILD_FOLDER);
  const scripts = folder
    .matching(/(^|\/)CMakeLists\.txt$|\.cmake$/)
    .filter((file) => !/CMakeFiles|CTestTestfile|_deps\//.test(file));
  const hasTests = scripts.some((file) => ENABLES_TESTS.test(folder.text(file)));

  const configure = step(
    "configure",
    ["cmake", "-S", ".", "-B", BUILD_FOLDER, ...optionsFor(folder, context)],
    {
      own: {
        role: "build",
        definition: { outputs: [`${built}/CMakeCache.txt`] },
        facts: ownBuildFolder(BUILD_FOLDER),
      },
      isPrerequisite: true,
    },
  );
  const outputs = [built, `!${built}/Testing`, `!${built}/**/CMakeFiles`];
  const build = step("build", ["cmake", "--build", BUILD_FOLDER], {
    own: { role: "build", job: "native build", definition: { outputs }, facts: { isSlow: true } },
    needs: [configure],
    isPrerequisite: hasTests,
  });
  // Visual Studio builds several configurations, and CTest must be told which.
  const which = isWindows ? ["-C", "Debug"] : [];
  const test = step(
    "test",
    ["ctest", "--test-dir", BUILD_FOLDER, "--output-on-failure", ...which],
    {
      own: {
        role: "test",
        job: "native test",
        definition: { expect: SOME_TESTS },
        facts: { env: ["GTEST_FILTER"], isSlow: true },
      },
      needs: [build],
    },
  );
  return { proposals: hasTests ? [configure, build, test] : [configure, build] };
}

/** The project's options that are off by default, and that CI turns on or that build the tests. */
function optionsFor(folder: Folder, { ciCalls }: Context): string[] {
  const inCi = textOf(ciCalls);
  const isOnInCi = (name: string): boolean =>
    new RegExp(`-D ?${name}(:BOOL)?=(ON|1|TRUE|YES)\\b`, "i").test(inCi) &&
    !SPECIAL_OPTION.test(name);
  const names = [...folder.text(MANIFEST).matchAll(OPTION)]
    .filter(([, , value = ""]) => /^(OFF|FALSE|NO|0|)$/i.test(value))
    .map(([, name = ""]) => name)
    .filter((name) => TESTS_OPTION.test(name) || isOnInCi(name));
  return withoutRepeats(names).map((name) => `-D${name}=ON`);
}
