import { basename } from "node:path";
import type { EcosystemEnvironment, Wanted } from "../environment-types.ts";

const COMPILERS = { CC: "cc", CXX: "c++" };

export const cEnvironment: EcosystemEnvironment = {
  name: "C",
  programs: /^(g?make|cmake|ctest|ninja|meson|cc|c\+\+|(gcc|g\+\+|clang|clang\+\+)(-\d+)?)$/,
  projectFiles: ["CMakeLists.txt", "meson.build", "configure.ac", "Makefile"],
  variables: ["CC", "CXX"],
  lockfiles: [],
  standalone: /^meson$/,

  toolchain: ({ env }) =>
    Object.entries(COMPILERS).flatMap(([variable, command]): Wanted[] => {
      // As in CC="ccache clang -m32".
      const words = env[variable]?.split(/\s+/).filter((word) => /^[^-]/.test(word));
      const chosenBy = `$${variable}`;
      return words?.length ? words.map((word) => ({ command: word, chosenBy })) : [{ command }];
    }),

  versionOf(location) {
    const [, compiler, version] = /(gcc|g\+\+|clang)-([\d.]+)$/.exec(basename(location)) ?? [];
    return compiler ? { version: `${compiler}-${version}` } : undefined;
  },
};
