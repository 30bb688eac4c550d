import { remembered } from "../../support/memo.ts";
import { listOf } from "../../support/text.ts";
import { stepsAmong, textOf } from "./calls.ts";
import { roleByName } from "./roles.ts";
import { type Call, type Candidate, ORIGINS } from "./types.ts";

const COVERAGE_TOOL =
  /^(c8|nyc)( (--check-coverage|--\S+|-\w( \S+)?|[\d.]+|text|lcov|html))* (?=\S)/;
const IGNORED_FLAGS =
  / (-v+|--verbose|--(no-)?colou?rs?([= ](always|never|auto|yes))?|--cov(erage)?([=.-]\S+)?|--100)(?= |$)/g;
const IGNORED_VARIABLE =
  /^(CI|(FORCE|NO)_COLOR|RUST_BACKTRACE|GO111MODULE|PYTHONUNBUFFERED|COVERAGE_\w+)$/;
const STRICTER_VARIABLE = /^PYTHON(DEVMODE|WARNINGS|WARNDEFAULTENCODING)$/;
const MEASURES_COVERAGE = /^(c8|nyc) |--cov/;
const DEMANDS_COVERAGE = /--(check-coverage|100|cov-fail-under|coverage\.thresholds)/;

/**
 * What a command checks, as a set of texts. Where one command's set is within another's, it adds
 * nothing: `go test -race` has all that `go test -v` has, and one more.
 */
export function workOf(calls: [Call, ...Call[]], isFromCi = false): Set<string> {
  const steps = stepsAmong(calls);
  // `node make.js` may look at which script started it, so it is the same only for the same purpose.
  const purposes = new Map(
    calls.flatMap(({ recipe }) =>
      (recipe?.commands ?? []).map(({ words }) => [
        words.join(" "),
        roleByName(recipe?.name ?? ""),
      ]),
    ),
  );
  const work = steps.flatMap((call) => {
    const purpose = call.program ? "" : purposes.get(call.command.words.join(" "));
    const { plain, stricter } = partsOf(call, isFromCi);
    const key = JSON.stringify([call.folder.path, plain, purpose]);
    const { partFlags = [] } = call.program ?? {};
    const chosen = partFlags.filter((flag) => call.words.includes(flag));
    const additions = [...stricter, ...(chosen.length > 0 ? chosen : [...partFlags, ""])];
    return [key, ...additions.map((addition) => `${key} ${addition}`)];
  });
  // Make's built-in rules have no commands to read.
  const unread = calls.filter(({ recipe }) => recipe?.commands.length === 0);
  return new Set([...work, ...unread.map(({ folder, line }) => `${folder.path} ${line}`)]);
}

/** A command without what does not matter, and what makes it stricter than that. */
function partsOf(
  { program, line, variables }: Call,
  isFromCi: boolean,
): { plain: unknown; stricter: string[] } {
  let text = line
    .split(" ")
    .filter((word) => !program?.partFlags?.includes(word))
    .join(" ");
  for (const flags of [
    COVERAGE_TOOL,
    program?.stricterFlags,
    program?.ignoredFlags,
    IGNORED_FLAGS,
  ]) {
    if (flags) text = text.replace(flags, "");
  }
  const names = Object.keys(variables).filter((name) => !IGNORED_VARIABLE.test(name));
  const telling = names.filter((name) => !STRICTER_VARIABLE.test(name));
  // The settings may hold a threshold, which counts where CI measures coverage.
  const hasThreshold = (isFromCi ? MEASURES_COVERAGE : DEMANDS_COVERAGE).test(line);
  return {
    plain: [text.trim(), telling.map((name) => [name, variables[name]])],
    stricter: [
      ...((program?.stricterFlags && line.match(program.stricterFlags)) ?? []),
      ...names.filter((name) => STRICTER_VARIABLE.test(name)),
      ...(hasThreshold ? ["coverage"] : []),
    ],
  };
}

/** Leaves out each candidate whose work the others do. Its dependents then need those others. */
export function leaveOutRepeats(all: Candidate[]): void {
  const open = new Set(all.filter(({ leftOut }) => leftOut === undefined));
  const work = new Map(
    [...open].map((each) => [each, workOf(each.calls, each.proposal.origin === "ci")]),
  );
  const sizeOf = (candidate: Candidate): number => work.get(candidate)?.size ?? 0;
  // Of checks, the parts stay, for their reruns. Of builds, the whole stays, for its order.
  const firstToGo = [...open]
    .toReversed()
    .toSorted(
      (a, b) =>
        Number(a.role === "build") - Number(b.role === "build") ||
        (a.role === "build" ? sizeOf(a) - sizeOf(b) : sizeOf(b) - sizeOf(a)) ||
        rankOf(b) - rankOf(a) ||
        nameCost(b) - nameCost(a),
    );

  // Indexed, since a monorepo has thousands of candidates.
  const largestFirst = [...open].toSorted((a, b) => sizeOf(b) - sizeOf(a));
  const doersOf = new Map<string, Candidate[]>();
  for (const each of largestFirst) {
    for (const item of work.get(each) ?? []) remembered(doersOf, item, () => []).push(each);
  }
  const withNeeds = [...open].filter(({ needs }) => needs.length > 0);

  for (const candidate of firstToGo) {
    if (candidate.proposal.own) continue;
    const dependents = withNeeds.filter((each) => open.has(each) && each.needs.includes(candidate));
    // A type check that needs the build must not have to wait for tests that also build.
    const mayStandIn = (other: Candidate): boolean =>
      open.has(other) &&
      other !== candidate &&
      !other.proposal.isPrerequisite &&
      (dependents.length === 0 || other.role === "build");
    const doers = [...(work.get(candidate) ?? [])].map((item) =>
      doersOf.get(item)?.find(mayStandIn),
    );
    // One that only copies files has no work to compare, but may be called by another.
    if (doers.length === 0)
      doers.push(
        largestFirst.find((other) => mayStandIn(other) && callsRecipeOf(other, candidate)),
      );
    const standIns = [...new Set(doers)].filter((doer) => doer !== undefined);
    if (doers.includes(undefined)) continue;

    open.delete(candidate);
    const shared = standIns.flatMap(settingsOf);
    const differs = settingsOf(candidate).some((setting) => !shared.includes(setting));
    candidate.leftOut =
      alreadyRunBy(standIns.map(({ name }) => name)) + (differs ? ", but with other settings" : "");
    for (const dependent of dependents) {
      const needs = [...dependent.needs.filter((need) => need !== candidate), ...standIns];
      dependent.needs = needs.filter((need) => need !== dependent);
    }
  }
}

/** What its work does not show: the variables in `make all PEDANTIC=1`, or a version to check for. */
function settingsOf({ calls }: Candidate): string[] {
  const variables = calls
    .flatMap(({ recipe, command }) => (recipe ? command.words : []))
    .filter((word) => /^\w+=/.test(word) && !IGNORED_VARIABLE.test(word.replace(/=.*/s, "")));
  return [...variables, ...(textOf(calls).match(/--python-?version[= ]\S+/g) ?? [])];
}

export function alreadyRunBy(names: string[]): string {
  return `${listOf(names)} ${names.length === 1 ? "does" : "do"} the same`;
}

/** Whether the first starts the script or target that the second is. */
export function callsRecipeOf(
  { calls }: Candidate,
  { calls: [{ recipe, folder }] }: Candidate,
): boolean {
  return (
    recipe?.name !== undefined &&
    calls.some((call) => call.recipe?.name === recipe.name && call.folder === folder)
  );
}

function rankOf({ proposal }: Candidate): number {
  return ORIGINS.indexOf(proposal.origin);
}

/** Among equals, `test` is kept before `test:unit`, and that before `mocha` or a bare command. */
function nameCost({ calls: [{ recipe }] }: Candidate): number {
  const name = recipe?.name;
  if (name === undefined) return 200;
  return name.length + (roleByName(name) ? 0 : 100);
}
