import type { Folder } from "../discovery/project-files.ts";
import type { Candidate, Context, Ecosystem, Facts, Origin, Program } from "../discovery/types.ts";

export const SOURCE_ENDINGS = "c,cc,cpp,cxx";
export const HEADER_ENDINGS = "h,hh,hpp,hxx";

export const C: Ecosystem = {
  programs: [
    { command: /^(clang-tidy|cppcheck)\b/, role: "lint" },
    { command: /^clang-format\b.* (--dry-run|-n)\b/, role: "format" },
  ],
  link: leaveOutUsersOfCiBuild,
};

/**
 * CMake and Meson keep an option's first value, and the tests of a folder that no longer has any.
 * Both follow edits of sources and headers.
 */
export function ownBuildFolder(name: string): Facts {
  return {
    generated: [{ pattern: `${name}/`, isOurs: true }],
    rebuild: { incremental: [`**/*.{${SOURCE_ENDINGS},${HEADER_ENDINGS},md}`], remove: [name] },
    isSlow: true,
  };
}

/** The project's own commands for a generator give way to ours, which have their own build folder. */
export function generatorProgram(command: RegExp, manifest: string): Program {
  return {
    command,
    when: ({ folder }) => folder.upToRoot().some((each) => each.has(manifest)),
    obstacle: () => "its build folder could be out of date, so the tasks have their own",
  };
}

/** Many projects have several build systems, of which CI shows the one that is kept working. */
export function originOfGenerator(program: RegExp, folder: Folder, { ciCalls }: Context): Origin {
  if (ciCalls.some(({ line }) => program.test(line))) return "ci";
  const rivals = folder.matching(/^(CMakeLists\.txt|meson\.build|Makefile|GNUmakefile)$/);
  return rivals.length > 1 && ciCalls.some(({ line }) => /^(make|cmake|meson)\b/.test(line))
    ? "guess"
    : "default";
}

/** After CMake or Meson, a script of CI's looks for programs in a build folder that we do not make. */
function leaveOutUsersOfCiBuild(candidates: Candidate[], { ciCalls }: Context): void {
  const ours = candidates.filter(({ proposal }) => proposal.own?.job === "native build");
  if (!ciCalls.some(({ line }) => /^(cmake|meson)\b/.test(line))) return;
  for (const candidate of candidates) {
    const { proposal, role, folder, calls, definition } = candidate;
    const isScript = calls[0].recipe?.mayPrepare ?? /\.py$/.test(definition.argv[1] ?? "");
    const isInBuild = ours.some((build) => folder.upToRoot().includes(build.folder));
    if (proposal.origin === "ci" && role === "test" && isScript && isInBuild) {
      candidate.leftOut = "it may use what CI built in another folder than ours";
    }
  }
}
