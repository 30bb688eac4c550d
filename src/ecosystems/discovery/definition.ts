import type { TaskFile } from "../../registry/keys.ts";
import { withoutRepeats } from "../../support/text.ts";
import { named } from "./generated-paths.ts";
import type { Folder } from "./project-files.ts";
import { roleOf } from "./roles.ts";
import type { Call, Candidate, Definition, Facts, Proposal } from "./types.ts";

/** Long enough for a cold cache. It is there to end a hang, and to be seen and changed. */
const TIMEOUT = { script: "10m", compiled: "30m" };
const REPORT_FLAG =
  /-(?:junit-?xml|junitfile|outputFile(?:\.\w+)?|output-file|test-reporter-destination|coverprofile|html=\S+ -o)[= ]([\w./-]+\.\w+)/g;
/** Where CI sets one of these for a job, its checks may not pass without it. */
const NEEDED_VARIABLE = /^(TZ|NODE_ENV|PYTHON(PATH|WARNINGS)|DJANGO_SETTINGS_MODULE|C(XX)?FLAGS)$/;

type PlacedFacts = Facts & { folder: Folder };

/** The task that would run a proposal, with what follows from each program that it starts. */
export function candidateFor(proposal: Proposal, calls: [Call, ...Call[]]): Candidate {
  const [first] = calls;
  const { own } = proposal;
  const role = own?.role ?? proposal.role ?? roleOf(calls) ?? "other";
  const facts = own ? [{ ...own.facts, folder: first.folder }] : calls.flatMap(factsOf(first));
  const env = withoutRepeats(facts.flatMap((each) => each.env ?? []));
  const setEnv = merged([
    // Of what CI sets for a whole job, most is about CI itself.
    Object.fromEntries(
      Object.entries(proposal.variables ?? {}).filter(
        ([name]) => env.includes(name) || NEEDED_VARIABLE.test(name),
      ),
    ),
    first.variables,
    ...facts.map((each) => each.setEnv),
  ]);
  const forbid = nonEmpty(facts.flatMap((each) => each.forbid ?? []));
  const floor = role === "test" && !own ? floorOf(calls) : undefined;

  const definition: Definition = {
    argv: own ? first.command.words : argvOf(first),
    allowRewrite: pathsOf(facts, (each) => each.allowRewrite),
    env: nonEmpty(env.filter((name) => !(name in (setEnv ?? {})))),
    setEnv,
    expect: floor || forbid ? { ...floor, forbid } : undefined,
    rebuild: rebuildOf(facts),
    timeout: facts.some(({ isSlow }) => isSlow) ? TIMEOUT.compiled : TIMEOUT.script,
    ...own?.definition,
  };
  return {
    proposal,
    name: nameOf(proposal, first),
    role,
    folder: first.folder,
    calls,
    definition,
    needs: [],
    generated: facts.flatMap(({ folder, generated = [] }) =>
      generated.map((path) => ({ folder, ...path })),
    ),
  };
}

export function nonEmpty<T>(items: T[]): T[] | undefined {
  return items.length > 0 ? withoutRepeats(items) : undefined;
}

function nameOf(proposal: Proposal, { recipe, program, words }: Call): string {
  const byRole = program?.role === "types" ? "typecheck" : program?.role;
  return proposal.name ?? recipe?.name ?? program?.name ?? byRole ?? words.slice(0, 2).join(" ");
}

function argvOf(call: Call): string[] {
  return call.recipe?.argv ?? call.program?.argv?.(call) ?? call.words;
}

function factsOf(first: Call): (call: Call) => PlacedFacts[] {
  return (call) => {
    const reports = [...call.line.matchAll(REPORT_FLAG)].map(([, path = ""]) => path);
    const ofPrograms = call.programs.map(({ facts }) =>
      typeof facts === "function" ? facts(call, call !== first) : facts,
    );
    return [...ofPrograms, { generated: named(...reports) }].map((facts) => ({
      ...facts,
      folder: call.folder,
    }));
  };
}

function floorOf(calls: [Call, ...Call[]]): TaskFile["expect"] {
  const runners = calls.filter(({ program }) => program?.role === "test");
  const floors = runners.flatMap((call) => call.program?.floor?.(call, call !== calls[0]) ?? []);
  const junit = nonEmpty(floors.flatMap((floor) => floor.junit ?? []));
  if (junit) return { junit: junit.length === 1 ? junit[0] : junit };
  const isOutputLost = [...runners, ...calls.filter(({ recipe }) => recipe)].some(
    ({ command }) => command.isRedirected,
  );
  return isOutputLost ? undefined : floors[0];
}

/** An edit is incremental only if it is so for every build tool that the task starts. */
function rebuildOf(facts: PlacedFacts[]): TaskFile["rebuild"] {
  const lists = facts.flatMap(({ rebuild }) => (rebuild ? [rebuild.incremental ?? []] : []));
  if (lists.length === 0) return undefined;
  const isInAll = (pattern: string): boolean =>
    lists.every((list) => list.includes(pattern) || list.includes("**"));
  return {
    incremental: nonEmpty(lists.flat().filter(isInAll)),
    remove: pathsOf(facts, ({ rebuild }) => rebuild?.remove),
    setEnv: merged(facts.map(({ rebuild }) => rebuild?.setEnv)),
  };
}

function pathsOf(
  facts: PlacedFacts[],
  pick: (facts: Facts) => string[] | undefined,
): string[] | undefined {
  const paths = facts.flatMap((each) =>
    (pick(each) ?? []).map((path) => each.folder.fromRoot(path)),
  );
  return nonEmpty(paths.filter((path) => !path.startsWith("../")));
}

function merged(
  tables: (Record<string, string> | undefined)[],
): Record<string, string> | undefined {
  const entries = tables.flatMap((table) => Object.entries(table ?? {}));
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
