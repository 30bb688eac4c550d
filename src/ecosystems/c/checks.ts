import type { Candidate, Context, Ecosystem, Program } from "../discovery/types.ts";

export const SOURCE_ENDINGS = "c,cc,cpp,cxx";
export const HEADER_ENDINGS = "h,hh,hpp,hxx";

export const C: Ecosystem = {
  programs: [
    { command: /^(clang-tidy|cppcheck)\b/, role: "lint" },
    { command: /^clang-format\b.* (--dry-run|-n)\b/, role: "format" },
  ],
  link: leaveOutUsersOfCiBuild,
};

/** The project's own commands for a generator give way to ours, which have their own build folder. */
export function generatorProgram(command: RegExp, manifest: string): Program {
  return {
    command,
    when: ({ folder }) => folder.upToRoot().some((each) => each.has(manifest)),
    obstacle: () => "its build folder could be out of date, so the tasks have their own",
  };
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
