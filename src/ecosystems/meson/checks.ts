import { generatorProgram } from "../c/checks.ts";
import { type GeneratedBuild, stepsOf } from "../c/generated-build.ts";
import { named } from "../discovery/generated-paths.ts";
import type { Folder } from "../discovery/project-files.ts";
import { isPartOfBuildAbove } from "../discovery/subprojects.ts";
import type { Context, Ecosystem, Found } from "../discovery/types.ts";

const MANIFEST = "meson.build";
const BUILD_FOLDER = "build-checkpoint-meson";
const TESTS_OPTION = /option\(\s*'((?:build[_-]|enable[_-]|unit[_-])?tests?)'([^)]{0,1000})\)/g;

export const MESON: Ecosystem = {
  manifest: /^meson\.build$/,
  programs: [generatorProgram(/^(meson|ninja)\b/, MANIFEST)],
  propose,
};

function propose(folder: Folder, context: Context): Found {
  // meson-python builds an extension module, which the project's Python tests then check.
  const isPythonBackend = folder.text("pyproject.toml").includes("mesonpy");
  const isPart = isPartOfBuildAbove(folder.tree, folder.fromRoot(MANIFEST));
  if (!folder.has(MANIFEST) || isPythonBackend || isPart) return {};
  const hasTests = folder
    .matching(/(^|\/)meson\.build$/)
    .some((file) => /^[ \t]*test\s*\(/m.test(folder.text(file)));
  const test = ["meson", "test", "-C", BUILD_FOLDER, "--print-errorlogs"];

  const build: GeneratedBuild = {
    manifest: MANIFEST,
    program: /^meson\b/,
    buildFolder: BUILD_FOLDER,
    // Before version 1.3, `meson setup --reconfigure` refuses a new folder. Without the flag, it
    // leaves one that is set up as it is.
    configure: {
      words: ["meson", "setup", BUILD_FOLDER, ...optionsFor(folder), ...strictnessOf(context)],
      output: "meson-private/cmd_line.txt",
      generated: folder.matching(/\.wrap$/).length > 0 ? named("subprojects/packagecache/") : [],
    },
    // `meson test` builds only what the tests use.
    build: { words: ["meson", "compile", "-C", BUILD_FOLDER] },
    test: hasTests ? { words: test } : undefined,
  };
  return { proposals: stepsOf(build, folder, context) };
}

/** CI may take a compiler's warning for a failure. */
function strictnessOf({ ciCalls }: Context): string[] {
  const words = ciCalls
    .filter(({ line }) => line.startsWith("meson"))
    .flatMap(({ words }) => words);
  return words.some((word) => /^(--werror|-Dwerror=true)$/.test(word)) ? ["-Dwerror=true"] : [];
}

/** Turns on the option that builds the tests, where it is off by default. */
function optionsFor(folder: Folder): string[] {
  const options = folder.text("meson.options") + folder.text("meson_options.txt");
  return [...options.matchAll(TESTS_OPTION)].flatMap(([, name, settings = ""]) => {
    if (/value\s*:\s*false/.test(settings)) return `-D${name}=true`;
    return /value\s*:\s*'disabled'/.test(settings) ? `-D${name}=enabled` : [];
  });
}
