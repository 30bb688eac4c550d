import { posix } from "node:path";
import { append } from "../../support/lists.ts";
import { withoutRepeats } from "../../support/text.ts";
import { textOf } from "../discovery/calls.ts";
import { kept } from "../discovery/choose.ts";
import type { Folder } from "../discovery/project-files.ts";
import { roleByName } from "../discovery/roles.ts";
import { callsRecipeOf } from "../discovery/run-once.ts";
import type { Call, Candidate, Context, GeneratedPath } from "../discovery/types.ts";
import { isImportedBuilt, productsOf, readsProducts } from "./build-products.ts";
import { leadsTo, linkMembers, mainBuildAmong, mayReadBuilds } from "./member-tasks.ts";
import { type Package, readPackage } from "./package-json.ts";
import { COVERAGE, JAVASCRIPT_PROGRAMS } from "./programs.ts";
import { MANAGERS } from "./script-calls.ts";
import { linkTscBuilds } from "./tsc-build.ts";
import { EMITTED_FILES, emittedBesideSources } from "./typescript.ts";
import { type Workspace, workspaceAround } from "./workspaces.ts";

const FIXTURE = /(^|\/)_*(tests?|spec|fixtures?)_*\//;
/** These check the package as it would be published. */
const READS_ENTRY_POINTS = /\b(tsd|tstyche|attw|publint|size-limit)\b/;

/** What the tasks of packages write, and which of them need a build. */
export function linkScripts(all: Candidate[], context: Context): void {
  const candidates = all.filter((candidate) => candidate.calls.some(isJavaScript));
  const workspaces = withoutRepeats(
    candidates.flatMap(({ folder }) => workspaceAround(folder) ?? []),
  );
  for (const workspace of workspaces) chooseRootOrMembers(workspace, candidates, context);

  for (const candidate of kept(candidates)) addGenerated(candidate);
  for (const candidate of kept(candidates)) setCiVariable(candidate);
  for (const candidate of kept(candidates)) addBuild(candidate, kept(candidates));
  for (const workspace of workspaces) linkMembers(workspace, kept(candidates));
  for (const candidate of kept(candidates)) skipRepeatedBuild(candidate, kept(candidates));
  linkTscBuilds(kept(candidates));
}

function isJavaScript({ words: [program = ""], programs }: Call): boolean {
  const isKnown = programs.some(({ command }) =>
    JAVASCRIPT_PROGRAMS.some((each) => each.command === command),
  );
  return isKnown || MANAGERS.test(program);
}

function chooseRootOrMembers(
  { root, members }: Workspace,
  candidates: Candidate[],
  context: Context,
): void {
  const homes = new Set(members.map(({ folder }) => folder));
  const ofRoot = candidates.filter(({ folder }) => folder === root.folder);
  if (context.workspaces) {
    // A script that calls every package would be due after any edit, and repeat their checks.
    for (const candidate of ofRoot.filter(({ calls }) =>
      calls.some(({ recipe }) => recipe?.isFanOut),
    )) {
      candidate.leftOut = "it only calls the workspace packages, which get their own checks";
    }
    return;
  }

  const hasCi = candidates.some(
    ({ proposal, role }) => proposal.origin === "ci" && role === "test",
  );
  for (const candidate of candidates.filter(
    ({ folder, proposal }) => homes.has(folder) && proposal.origin !== "ci",
  )) {
    const whole = ofRoot.find(({ role }) => role === candidate.role);
    if (whole) candidate.leftOut = `${whole.name} stands for the workspace packages`;
    else if (hasCi) candidate.leftOut = "CI does not run it";
  }
}

function addGenerated(candidate: Candidate): void {
  const { calls, definition } = candidate;
  for (const folder of withoutRepeats(calls.map((call) => call.folder))) {
    const pkg = readPackage(folder);
    if (!pkg) continue;
    const here = calls.filter((call) => call.folder === folder);
    const commands = textOf(here);
    const builds = here.some(
      ({ recipe, program }) => (program?.role ?? roleByName(recipe?.name ?? "")) === "build",
    );
    const emitted = emittedBesideSources(folder, commands);
    const paths = [
      ...installedIn(pkg),
      ...emitted,
      ...(candidate.role === "test" ? [COVERAGE] : []),
      ...(builds ? productsOf(pkg, commands) : []),
    ];
    append(
      candidate.generated,
      paths.map((path) => ({ ...path, folder })),
    );
    if (emitted.length > 0)
      definition.allowRewrite = [
        ...(definition.allowRewrite ?? []),
        folder.fromRoot(EMITTED_FILES),
      ];
  }
}

/** Every CI service sets it, and tests of code that reads it may pass only then. */
function setCiVariable({ proposal, role, folder, definition }: Candidate): void {
  if (proposal.origin !== "ci" || role !== "test") return;
  const readsIt = folder
    .matching(/^((src|lib|tests?)\/)?(?![^/]*\.config\.)[^/]+\.[cm]?[jt]s$/)
    .some((file) => /\benv\.CI\b/.test(folder.text(file)));
  if (readsIt) definition.setEnv = { CI: "true", ...definition.setEnv };
}

/** Package by package, since a node_modules among the tests may be a fixture. */
function installedIn({ folder }: Package): GeneratedPath[] {
  return folder
    .matching(/(^|\/)package\.json$/)
    .filter((file) => !FIXTURE.test(file))
    .map((file) => ({ pattern: posix.join(posix.dirname(file), "node_modules/") }));
}

/** Products are no inputs, so without `needs` a check that reads them could pass on a stale build. */
function addBuild(candidate: Candidate, candidates: Candidate[]): void {
  const { folder, role, calls } = candidate;
  const pkg = readPackage(folder);
  const workspace = workspaceAround(folder);
  const buildIn = (home: Folder | undefined): Candidate | undefined =>
    mainBuildAmong(candidates.filter((each) => each.folder === home));
  const build = buildIn(folder) ?? buildIn(workspace?.root.folder);
  if (!pkg || !build || role === "build" || !mayReadBuilds(candidate)) return;
  if (callsRecipeOf(candidate, build) || leadsTo(build, candidate)) return;

  const commands = textOf(calls);
  const products = build.generated.filter((path) => path.isProduct && path.folder === folder);
  // Workspace packages import each other's builds.
  const readsMembers =
    build.folder === workspace?.root.folder &&
    (calls.some(({ recipe }) => recipe?.isFanOut) || workspace.members.some(isImportedBuilt));
  const readsOwn =
    (role === "test" && build.definition.allowRewrite?.includes(folder.fromRoot(EMITTED_FILES))) ||
    (READS_ENTRY_POINTS.test(commands) && isImportedBuilt(pkg)) ||
    (role !== "lint" && readsProducts(products, pkg, { commands, isTest: role === "test" }));
  if (readsMembers || readsOwn) candidate.needs.push(build);
}

/** Where `pretest` only builds, and the build is a task because others need it, it runs once. */
function skipRepeatedBuild(candidate: Candidate, candidates: Candidate[]): void {
  const { folder, calls, definition } = candidate;
  const [manager = "", , name = "", ...args] = definition.argv;
  const build = mainBuildAmong(candidates.filter((each) => each.folder === folder));
  const hook = readPackage(folder)?.scripts.get(`pre${name}`) ?? "";
  const flag = { npm: "--ignore-scripts", pnpm: "--config.enable-pre-post-scripts=false" }[manager];
  if (!build || !flag || !/^(npm run|pnpm( run)?|yarn( run)?) build$/.test(hook)) return;

  // The flag also reaches the scripts that this one calls.
  const otherHooks = calls.filter(({ recipe, folder: home }) => {
    const scripts = readPackage(home)?.scripts;
    const hooks = [`pre${recipe?.name}`, `post${recipe?.name}`].filter((each) =>
      scripts?.has(each),
    );
    return hooks.some(
      (each) => home !== folder || ![`pre${name}`, "prebuild", "postbuild"].includes(each),
    );
  });
  if (otherHooks.length > 0 || !candidates.some(({ needs }) => needs.includes(build))) return;
  definition.argv = [manager, flag, "run", name, ...args];
  candidate.needs.push(build);
  candidate.generated = candidate.generated.filter(({ isProduct }) => !isProduct);
}
