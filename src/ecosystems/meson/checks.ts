import { generatorProgram, originOfGenerator, ownBuildFolder } from "../c/checks.ts";
import { named } from "../discovery/generated-paths.ts";
import type { Folder } from "../discovery/project-files.ts";
import { isPartOfBuildAbove } from "../discovery/subprojects.ts";
import {
  type Context,
  type Ecosystem,
  type Found,
  type Proposal,
  SOME_TESTS,
} from "../discovery/types.ts";

const MANIFEST = "meson.build";
const BUILD_FOLDER = "build-checkpoint-meson";
const TESTS_OPTION = /option\(\s*'((?:build[_-]|enable[_-]|unit[_-])?tests?)'([^)]*)\)/g;

export const MESON: Ecosystem = {
  manifest: /^meson\.build$/,
  programs: [generatorProgram(/^(meson|ninja)\b/, MANIFEST)],
  propose,
};

function propose(folder: Folder, context: Context): Found {
  const source = folder.fromRoot(MANIFEST);
  // meson-python builds an extension module, which the project's Python tests then check.
  const isPythonBackend = folder.text("pyproject.toml").includes("mesonpy");
  if (!folder.has(MANIFEST) || isPythonBackend || isPartOfBuildAbove(folder.tree, source))
    return {};
  const origin = originOfGenerator(/^meson\b/, folder, context);
  const step = (name: string, args: string[], rest: Partial<Proposal>): Proposal => ({
    name,
    command: { words: ["meson", ...args], folder: folder.path },
    origin,
    source,
    ...rest,
  });

  // Before version 1.3, `meson setup --reconfigure` refuses a new folder. Without the flag, it
  // leaves one that is set up as it is.
  const facts = ownBuildFolder(BUILD_FOLDER);
  const outputs = [folder.fromRoot(`${BUILD_FOLDER}/meson-private/cmd_line.txt`)];
  const generated = [
    ...(facts.generated ?? []),
    ...(folder.matching(/\.wrap$/).length > 0 ? named("subprojects/packagecache/") : []),
  ];
  const setup = step("configure", ["setup", BUILD_FOLDER, ...optionsFor(folder)], {
    own: { role: "build", definition: { outputs }, facts: { ...facts, generated } },
    isPrerequisite: true,
  });
  const hasTests = folder
    .matching(/(^|\/)meson\.build$/)
    .some((file) => /^[ \t]*test\s*\(/m.test(folder.text(file)));
  // `meson test` builds only what the tests use.
  const build = step("build", ["compile", "-C", BUILD_FOLDER], {
    own: { role: "build", job: "native build", facts: { isSlow: true } },
    needs: [setup],
    isPrerequisite: hasTests,
  });
  const test = step("test", ["test", "-C", BUILD_FOLDER, "--print-errorlogs"], {
    own: {
      role: "test",
      job: "native test",
      definition: { expect: SOME_TESTS },
      facts: { isSlow: true },
    },
    needs: [build],
  });
  return { proposals: hasTests ? [setup, build, test] : [setup, build] };
}

/** Turns on the option that builds the tests, where it is off by default. */
function optionsFor(folder: Folder): string[] {
  const options = folder.text("meson.options") + folder.text("meson_options.txt");
  return [...options.matchAll(TESTS_OPTION)].flatMap(([, name, settings = ""]) => {
    if (/value\s*:\s*false/.test(settings)) return `-D${name}=true`;
    return /value\s*:\s*'disabled'/.test(settings) ? `-D${name}=enabled` : [];
  });
}
