import { posix } from "node:path";
import { whyCommandsAreNoCheck, whyNameIsNoCheck } from "../discovery/not-checks.ts";
import {
  type Candidate,
  type Discovery,
  discovered,
  type GeneratedPath,
  TIMEOUT,
} from "../discovery/types.ts";
import { factsAbout } from "../programs.ts";
import { productsOf, testsUse } from "./build-products.ts";
import { type Package, scriptsRunBy } from "./package-json.ts";
import { COVERAGE } from "./programs.ts";
import { scriptsCalledIn } from "./script-calls.ts";
import { EMITTED_FILES, emittedBesideSources } from "./typescript.ts";

/** In the order in which they run: the others may use what `build` writes. */
const FAMILIES = ["build", "lint", "typecheck", "type-check", "test"];
const PLACEHOLDER = /^\s*$|^echo\b[^&|;]*no tests? specified/i;
const FANS_OUT =
  /--workspaces?\b|\bnpm\b[^&|;]* -(ws|w)\b|\bpnpm\b[^&|;]* (-r|--recursive|-F|--filter)\b|\byarn workspaces?\b|\bbun\b[^&|;]* --filter\b|\b(turbo|lerna|nx)\b/;
const FIXTURE = /(^|\/)_*(tests?|spec|fixtures?)_*\//;

/** The checks among a package's scripts. `members` are the workspace packages that it may call. */
export function discoverScripts(pkg: Package, manager: string, members: Package[] = []): Discovery {
  const discovery = discovered();
  const source = pkg.folder.fromRoot("package.json");
  const names = FAMILIES.flatMap((family) =>
    [...pkg.scripts.keys()].filter((name) => familyOf(name) === family).sort(),
  );
  for (const name of names) {
    const reason = whyNoCheck(pkg, name, members);
    if (reason) discovery.skipped.push({ name, source, reason });
    else discovery.candidates.push(candidateFor(pkg, name, manager, members));
  }

  const build = discovery.candidates.find(({ name }) => name === "build");
  for (const candidate of discovery.candidates) {
    if (build && usesProductsOf(build, pkg, candidate.name, members)) candidate.needs.push(build);
  }
  return discovery;
}

export function fansOut(pkg: Package, name: string): boolean {
  return FANS_OUT.test(commandsOf(pkg, name));
}

function familyOf(name: string): string {
  return name.split(":")[0] ?? name;
}

function commandsOf(pkg: Package, name: string): string {
  return [...scriptsRunBy(pkg, name).values()].join("\n");
}

/** The script itself, and those that it starts in workspace packages. */
function reachedBy(pkg: Package, name: string, members: Package[]): [Package, string][] {
  const commands = commandsOf(pkg, name);
  const inMembers = (FANS_OUT.test(commands) ? members : []).flatMap((member) =>
    scriptsCalledIn(commands, member.scripts).map((called): [Package, string] => [member, called]),
  );
  return [[pkg, name], ...inMembers];
}

function whyNoCheck(pkg: Package, name: string, members: Package[]): string | undefined {
  if (PLACEHOLDER.test(pkg.scripts.get(name) ?? "")) return "it is a placeholder";
  const scripts = reachedBy(pkg, name, members).flatMap((pair) => [...scriptsRunBy(...pair)]);
  const unfit = scripts.find(([called]) =>
    /^(deploy|publish|release)\b|\b(fix|watch)\b/.test(called),
  );
  return (
    whyNameIsNoCheck(name) ??
    whyCommandsAreNoCheck(scripts.map(([, body]) => body).join("\n")) ??
    (unfit && `it runs the script ${unfit[0]}`)
  );
}

function candidateFor(pkg: Package, name: string, manager: string, members: Package[]): Candidate {
  const { folder } = pkg;
  const isTest = familyOf(name) === "test";
  const commands = commandsOf(pkg, name);
  const { definition } = factsAbout(commands, folder, isTest);
  const allowRewrite = emitsInPlace(pkg, name) ? [folder.fromRoot(EMITTED_FILES)] : undefined;
  const generated = reachedBy(pkg, name, members).flatMap(([owner, script]) =>
    generatedBy(owner, script).map((generatedPath) => ({
      ...generatedPath,
      pattern: posix.join(posix.relative(folder.path, owner.folder.path), generatedPath.pattern),
    })),
  );
  return {
    name,
    tool: manager,
    folder,
    source: "package.json",
    definition: {
      argv: [manager, "run", name],
      allowRewrite,
      ...definition,
      timeout: TIMEOUT.script,
    },
    needs: [],
    generated,
  };
}

function generatedBy(pkg: Package, name: string): GeneratedPath[] {
  const commands = commandsOf(pkg, name);
  const builds =
    [...scriptsRunBy(pkg, name).keys()].some((called) => familyOf(called) === "build") ||
    /\btsc\b(?!.*--noEmit)/.test(commands);
  return [
    ...installedIn(pkg),
    ...emittedBesideSources(pkg.folder, commands),
    ...factsAbout(commands, pkg.folder, false).generated,
    ...(familyOf(name) === "test" ? [COVERAGE] : []),
    ...(builds ? productsOf(pkg, commands) : []),
  ];
}

/** Package by package, since a node_modules among the tests may be a fixture. */
function installedIn({ folder }: Package): GeneratedPath[] {
  return folder
    .matching(/(^|\/)package\.json$/)
    .filter((file) => !FIXTURE.test(file))
    .map((file) => ({ pattern: posix.join(posix.dirname(file), "node_modules/") }));
}

function emitsInPlace(pkg: Package, name: string): boolean {
  return emittedBesideSources(pkg.folder, commandsOf(pkg, name)).length > 0;
}

/** Products are no inputs, so without `needs` such a check could pass on a stale build. */
function usesProductsOf(build: Candidate, pkg: Package, name: string, members: Package[]): boolean {
  if (familyOf(name) === "build" || scriptsRunBy(pkg, name).has("build")) return false;
  // Workspace packages import each other's builds.
  if (members.length > 0 && fansOut(pkg, name)) return true;
  if (familyOf(name) !== "test") return false;
  const products = build.generated.filter(({ isProduct }) => isProduct);
  return emitsInPlace(pkg, "build") || testsUse(products, pkg, commandsOf(pkg, name));
}
