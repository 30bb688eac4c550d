import { posix } from "node:path";
import { countedUnless } from "../discovery/floors.ts";
import type { Folder } from "../discovery/project-files.ts";
import type { Call, Ecosystem, Facts, Found } from "../discovery/types.ts";

const SOLUTION = /^[^/]+\.slnx?$/;
const PROJECT = /\.(cs|fs|vb)proj$/;
const HAS_TESTS = /Microsoft\.NET\.Test\.Sdk|MSTest\.Sdk|<IsTestProject>\s*true|"(xunit|TUnit)\b/i;

export const DOTNET: Ecosystem = {
  manifest: /\.(slnx?|(cs|fs|vb)proj)$/,
  programs: [
    { command: /^dotnet (restore|tool|workload|clean|--info)\b/, role: "setup" },
    {
      command: /^dotnet test\b/,
      role: "test",
      argv: building,
      floor: countedUnless(),
      obstacle: whyStale,
    },
    { command: /^dotnet build\b/, role: "build", argv: building },
    { command: /^dotnet format\b/, role: "format", argv: building },
    { command: /\bdotnet (test|build|format)\b/, facts: dotnetFacts },
  ],
  propose,
};

function propose(folder: Folder): Found {
  const [, ...above] = folder.upToRoot();
  const [file] = [
    ...folder.matching(SOLUTION),
    ...folder.matching(PROJECT).filter((name) => !name.includes("/")),
  ];
  if (file === undefined || above.some((each) => each.matching(SOLUTION).length > 0)) return {};
  const hasTests = folder.matching(PROJECT).some((project) => HAS_TESTS.test(folder.text(project)));
  const words = ["dotnet", hasTests ? "test" : "build", file];
  return {
    proposals: [
      { command: { words, folder: folder.path }, origin: "default", source: folder.fromRoot(file) },
    ],
  };
}

/** CI builds in a step of its own. Alone, `--no-build` would test whatever was built last. */
function building({ words }: Call): string[] {
  return words.filter((word) => !/^--no-(build|restore)$/.test(word));
}

function whyStale({ line }: Call, isInRecipe: boolean): string | undefined {
  return isInRecipe && line.includes("--no-build")
    ? "it could test an old build (--no-build)"
    : undefined;
}

function dotnetFacts({ folder }: Call): Facts {
  // A test project builds the projects that it refers to, wherever they lie.
  const homes = folder.tree.files
    .filter((file) => PROJECT.test(file))
    .map((file) => posix.relative(folder.path, posix.dirname(file)));
  const within = (name: string): string[] => homes.map((home) => posix.join(home, name));
  const generated = ["bin/Debug/", "bin/Release/", "obj/", "TestResults/"].flatMap(within);
  return {
    generated: generated.map((pattern) => ({ pattern })),
    // MSBuild compares times.
    rebuild: { incremental: ["**/*.{cs,fs,vb,md}"], remove: within("{bin,obj}/{Debug,Release}") },
    isSlow: true,
  };
}
