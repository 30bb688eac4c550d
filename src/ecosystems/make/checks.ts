import type { Folder } from "../discovery/project-files.ts";
import { recipeProposal, roleByName } from "../discovery/roles.ts";
import type { Call, Candidate, Ecosystem, Facts, Found, Proposal } from "../discovery/types.ts";
import { defaultGoal, isPhony, recipesOf, targetsBehind } from "./makefile.ts";
import { builtFiles, COMPILED_SOURCE, COMPILES, onlyLinks } from "./products.ts";
import { rebuildFacts } from "./rebuild.ts";
import { type Makefile, makeCallOf, makefileIn, makeRecipe, wouldBeSkipped } from "./recipes.ts";

export const MAKE: Ecosystem = {
  manifest: /^(GNUmakefile|[Mm]akefile)$/,
  programs: [{ command: /(^|\s)g?make( |$)/, facts: makeFacts }],
  recipeOf: makeRecipe,
  propose,
  link,
};

const MAIN_TARGET = /^(build|lint|typecheck|check|tests?)$/;

function propose(folder: Folder): Found {
  const makefile = makefileIn(folder);
  if (!makefile) return {};
  const { rules, text } = makefile;
  const place = { folder: folder.path, source: folder.fromRoot(makefile.name) };
  const goal = rules.has("all") ? "all" : defaultGoal(rules, text);
  const names = [...rules.keys()].filter(
    (name) => isPhony(rules, name) || MAIN_TARGET.test(name) || name === goal,
  );
  const hasChecks = names.some(
    (name) => MAIN_TARGET.test(name) && (name === "build" || !onlyLinks(rules, name, folder)),
  );
  const [, ...above] = folder.upToRoot();
  const hasGenerator = [folder, ...above].some(
    (each) => each.has("CMakeLists.txt") || each.has("meson.build"),
  );
  const isSecondary = hasGenerator || above.some(makefileIn);

  const proposals = names.map((name): Proposal => {
    const proposal = recipeProposal(["make"], name, place);
    if (proposal.origin === "named") {
      return isSecondary && compiles(makefile, name, folder)
        ? { ...proposal, origin: "guess" }
        : proposal;
    }
    if (name === goal && onlyCompiles(makefile, name, folder)) {
      return {
        ...proposal,
        origin: "guess",
        role: "build",
        isPrerequisite: hasChecks || isSecondary,
      };
    }
    if (name === "all" && !hasChecks && !hasOtherManifest(folder)) return proposal;
    // Beside `make test`, `make test-arm` and `make build-docker` are rarely meant for every machine.
    return {
      ...proposal,
      origin: "none",
      obstacle: "neither CI nor its name marks it as a main check",
    };
  });
  return { proposals };
}

function onlyCompiles(makefile: Makefile, target: string, folder: Folder): boolean {
  const { rules } = makefile;
  const isTest = (name: string): boolean =>
    (name === target || isPhony(rules, name)) && roleByName(name) === "test";
  return compiles(makefile, target, folder) && !targetsBehind(rules, target).some(isTest);
}

function hasOtherManifest(folder: Folder): boolean {
  return (
    folder.matching(/^(package\.json|pyproject\.toml|setup\.py|Cargo\.toml|go\.mod|pom\.xml)$/)
      .length > 0
  );
}

function compiles({ rules }: Makefile, target: string, folder: Folder): boolean {
  const behind = targetsBehind(rules, target);
  const stems = folder.matching(COMPILED_SOURCE).map((file) => file.replace(COMPILED_SOURCE, ""));
  return (
    recipesOf(rules, behind).some((line) => COMPILES.test(line) && !line.includes("go build")) ||
    behind.some((name) => name.endsWith(".o") || stems.includes(name))
  );
}

function makeFacts({ words, folder }: Call, isInRecipe: boolean): Facts {
  const call = makeCallOf(words, folder);
  const usual = { env: ["MAKEFLAGS"], isSlow: true };
  if (!call) return usual;
  const {
    makefile: { rules, text },
    target,
  } = call;
  const mayBeSkipped =
    !isInRecipe &&
    !isPhony(rules, target) &&
    recipesOf(rules, [target]).length > 0 &&
    !wouldBeSkipped(call, folder);
  return {
    ...usual,
    ...rebuildFacts(call, folder),
    generated: builtFiles(folder, rules, targetsBehind(rules, target), text),
    // The make that comes with macOS opens the quotation with a backtick.
    forbid: mayBeSkipped ? ["'", "`"].map((quote) => `make: ${quote}${target}' is up to date`) : [],
  };
}

/** A `test` that compiles nothing runs whatever `make` built last. */
function link(candidates: Candidate[]): void {
  const ofMake = candidates.filter(({ definition }) => definition.argv[0] === "make");
  for (const candidate of ofMake.filter(({ role }) => role === "test" || role === "other")) {
    const { folder, calls } = candidate;
    const call = makeCallOf(calls[0].words, folder);
    const build = ofMake.find((other) => other.folder === folder && other.role === "build");
    const buildCall = build && makeCallOf(build.calls[0].words, folder);
    if (!call || !build || !buildCall || !compiles(call.makefile, buildCall.target, folder))
      continue;
    const { rules } = call.makefile;
    const made = targetsBehind(rules, call.target);
    const unmade = targetsBehind(rules, buildCall.target).filter(
      (name) => !made.includes(name) && !folder.tree.isTracked(folder.fromRoot(name)),
    );
    const words = recipesOf(rules, made)
      .flatMap((line) => line.split(/\s+/))
      .map((word) => word.replace(/^\.\//, ""));
    if (
      !compiles(call.makefile, call.target, folder) ||
      unmade.some((name) => words.includes(name))
    )
      candidate.needs.push(build);
  }
  leaveOutSecondBuild(ofMake, candidates);
}

/** Without CI to tell which of two build systems is kept working, the one that counts tests is run. */
function leaveOutSecondBuild(ofMake: Candidate[], all: Candidate[]): void {
  for (const test of all.filter(({ proposal }) => proposal.own?.job === "native test")) {
    const here = ofMake.filter(({ folder }) => folder === test.folder);
    const guesses = here.filter(({ proposal }) => proposal.origin === "guess");
    const dependents = here.filter(({ needs }) => needs.some((need) => guesses.includes(need)));
    // One that is left must keep its build.
    const others = here.filter((each) => !guesses.includes(each) && each.role === "test");
    if (others.some((each) => each.proposal.origin === "ci" || !dependents.includes(each)))
      continue;
    for (const candidate of [...guesses, ...dependents]) {
      candidate.leftOut = `${test.proposal.source} builds and tests the same`;
    }
  }
}
