import { posix } from "node:path";
import { withoutRepeats } from "../../support/text.ts";
import type { Folder } from "../discovery/project-files.ts";
import {
  type Call,
  type Context,
  type Definition,
  type Facts,
  type GeneratedPath,
  type Origin,
  type Proposal,
  SOME_TESTS,
} from "../discovery/types.ts";
import { folderAt } from "../shell/parse.ts";
import { HEADER_ENDINGS, SOURCE_ENDINGS } from "./checks.ts";

/** How CMake or Meson configures, builds and tests a project, in a folder that only the tasks use. */
export interface GeneratedBuild {
  manifest: string;
  /** The generator's own commands. */
  program: RegExp;
  buildFolder: string;
  configure: { words: string[]; output: string; generated?: GeneratedPath[] };
  build: { words: string[]; definition?: Partial<Definition> };
  /** Absent if the project tells the generator of no test. */
  test: { words: string[]; env?: string[] } | undefined;
}

export function stepsOf(generated: GeneratedBuild, folder: Folder, context: Context): Proposal[] {
  const { manifest, program, buildFolder } = generated;
  const origin = originOf(program, folder, context);
  const step = (name: string, words: string[], rest: Partial<Proposal>): Proposal => ({
    name,
    command: { words, folder: folder.path },
    origin,
    source: folder.fromRoot(manifest),
    ...rest,
  });
  const programs = generated.test ? [] : testProgramsOfCi(program, context);

  const outputs = [folder.fromRoot(`${buildFolder}/${generated.configure.output}`)];
  const configure = step("configure", generated.configure.words, {
    own: { role: "build", definition: { outputs }, facts: configureFacts(generated) },
    isPrerequisite: true,
  });
  const { definition = {} } = generated.build;
  const build = step("build", generated.build.words, {
    own: { role: "build", job: "native build", definition, facts: { isSlow: true } },
    needs: [configure],
    isPrerequisite: generated.test !== undefined,
  });
  if (!generated.test) {
    const run = ([path = "", ...args]: string[]): Proposal =>
      step(posix.basename(path), [`./${buildFolder}/${path}`, ...args], {
        own: { role: "test" },
        needs: [build],
      });
    return [configure, build, ...programs.map(run)];
  }
  const { words, env = [] } = generated.test;
  const test = step("test", words, {
    own: {
      role: "test",
      job: "native test",
      definition: { expect: SOME_TESTS },
      facts: { env, isSlow: true },
    },
    needs: [build],
  });
  return [configure, build, test];
}

/**
 * CMake and Meson keep an option's first value, and the tests of a folder that no longer has any.
 * Both follow edits of sources and headers.
 */
function configureFacts({ buildFolder, configure }: GeneratedBuild): Facts {
  const incremental = [`**/*.{${SOURCE_ENDINGS},${HEADER_ENDINGS},md}`];
  return {
    generated: [{ pattern: `${buildFolder}/`, isOurs: true }, ...(configure.generated ?? [])],
    rebuild: { incremental, remove: [buildFolder] },
    isSlow: true,
  };
}

/** Many projects have several build systems, of which CI shows the one that is kept working. */
function originOf(program: RegExp, folder: Folder, { ciCalls }: Context): Origin {
  if (ciCalls.some(({ line }) => program.test(line))) return "ci";
  const rivals = folder.matching(/^(CMakeLists\.txt|meson\.build|Makefile|GNUmakefile)$/);
  return rivals.length > 1 && ciCalls.some(({ line }) => /^(make|cmake|meson)\b/.test(line))
    ? "guess"
    : "default";
}

/** Those that CI starts by their paths in its build folder, each with its arguments. */
function testProgramsOfCi(program: RegExp, { ciCalls }: Context): string[][] {
  const homes = ciCalls.filter(({ line }) => program.test(line)).map(buildFolderOf);
  const commands = ciCalls.flatMap(({ words: [path = "", ...args], folder, command }) => {
    const fromRoot = folderAt(folder.path, path);
    const isBuilt = path.includes("/") && !folder.tree.folder(".").has(fromRoot);
    const home = homes.find((each) => each === "." || fromRoot.startsWith(`${each}/`));
    const isTest = /test|check|spec/i.test(posix.basename(path)) && !command.needsShell;
    return isBuilt && isTest && home ? [posix.relative(home, fromRoot), ...args].join("\0") : [];
  });
  return withoutRepeats(commands).map((command) => command.split("\0"));
}

function buildFolderOf({ line, folder }: Call): string | undefined {
  const named = /(?: -[BC] ?| --build |^meson setup )([^\s-]\S*)/.exec(line)?.[1];
  const isInPlace = /^cmake (-\S+ )*\.\.?(\/\S*)?( |$)/.test(line);
  return named === undefined && !isInPlace ? undefined : folderAt(folder.path, named ?? ".");
}
