import { stepsAmong } from "./calls.ts";
import { notInstalled } from "./candidates.ts";
import type { Folder } from "./project-files.ts";
import { alreadyRunBy, callsRecipeOf, leaveOutRepeats, workOf } from "./run-once.ts";
import type { Candidate } from "./types.ts";
import { MAY_FAIL } from "./workflows/job.ts";

// Each of these sets `leftOut` on the candidates that are not to be registered.

/** Weighs the reasons to take each candidate for a check. */
export function chooseByOrigin(all: Candidate[]): void {
  keepMainChecks(all);
  leaveOutGuesses(all);
  leaveOutRivalsOfCi(all);
  leaveOutDefaults(all);
}

/** Once `needs` are known. */
export function chooseByWork(all: Candidate[]): void {
  leaveOutRepeats(all);
  for (const candidate of all) {
    candidate.needs = candidate.needs.filter(({ leftOut }) => leftOut === undefined);
  }
  // Where CI shows what the checks are, a build that it does not run counts only for what needs it.
  const tested = foldersThatCiTests(all);
  const ciBuilds = all.filter(({ proposal, role }) => proposal.origin === "ci" && role === "build");
  const isSpare = ({ role, proposal, folder }: Candidate): boolean =>
    role === "build" &&
    proposal.origin === "named" &&
    tested.has(folder) &&
    !ciBuilds.some((build) => folder.upToRoot().includes(build.folder));
  const wanted = new Set(
    kept(all).filter((each) => !each.proposal.isPrerequisite && !isSpare(each)),
  );
  for (const { needs } of wanted) for (const need of needs) wanted.add(need);
  for (const candidate of kept(all)) {
    if (wanted.has(candidate)) continue;
    candidate.leftOut = isSpare(candidate) ? "CI does not run it" : "no check needs it";
  }
}

export function kept(all: Candidate[]): Candidate[] {
  return all.filter(({ leftOut }) => leftOut === undefined);
}

/** A project whose only test runner is not installed must be red, not verified without tests. */
function keepMainChecks(all: Candidate[]): void {
  const lacksProgram = ({ leftOut }: Candidate): boolean =>
    leftOut?.endsWith(notInstalled("")) ?? false;
  const rank = ({ proposal }: Candidate): number =>
    ["named", "default", "ci"].indexOf(proposal.origin);
  const main = all
    .filter((each) => lacksProgram(each) && /(^|:)(test|build)$/.test(each.name) && rank(each) >= 0)
    .toSorted((a, b) => rank(a) - rank(b));
  for (const candidate of main) {
    const jobs = jobsOf(candidate);
    const isDone = kept(all).some((other) => jobsOf(other).some((job) => jobs.includes(job)));
    if (!isDone) candidate.leftOut = undefined;
  }
}

/** Where CI runs a folder's tests, a script that CI does not run is often one that does not pass. */
function leaveOutGuesses(all: Candidate[]): void {
  const tested = foldersThatCiTests(all);
  for (const candidate of kept(all)) {
    const { proposal, folder, role, calls } = candidate;
    // Of `lint: ; $(shell …)`, nothing tells whether its program is even installed.
    const isUnread =
      proposal.origin === "named" &&
      role !== "test" &&
      stepsAmong(calls).some(
        (call) => !call.program && !call.folder.hasProgram(call.words[0] ?? ""),
      );
    const isGuess =
      (isUnread || ["guess", "none"].includes(proposal.origin)) && !proposal.isPrerequisite;
    if (isGuess && tested.has(folder)) candidate.leftOut = "CI does not run it";
  }
}

/** Beside CI's `pytest`, a `make test` that starts it in another way would run the suite twice. */
function leaveOutRivalsOfCi(all: Candidate[]): void {
  const ofCi = all.filter(({ proposal }) => proposal.origin === "ci");
  const mayBeRival = ({ proposal, role }: Candidate): boolean =>
    proposal.origin === "named" && (role === "test" || proposal.partOf?.role === "test");
  for (const candidate of kept(all).filter(mayBeRival)) {
    const rivals = kept(ofCi).filter(({ calls }) =>
      calls.some(({ folder }) => folder === candidate.folder),
    );
    const jobs = rivals.flatMap(jobsOf);
    const steps = stepsAmong(candidate.calls).filter(({ program }) => program?.role !== "build");
    const hasSameJob =
      steps.length > 0 &&
      steps.every(({ program, folder }) => jobs.includes(`${folder.path} ${program?.job}`));
    // One that does the same, or more, is weighed by its work.
    const work = workOf(candidate.calls);
    const isComparable = rivals.some(
      ({ role, calls }) =>
        role === candidate.role && [...workOf(calls)].some((item) => work.has(item)),
    );
    const isCalled = ofCi.some((other) => callsRecipeOf(other, candidate));
    if (hasSameJob && !isComparable && !isCalled)
      candidate.leftOut = "CI does that with another command";
  }
}

/** The project's own `go test -race` replaces our plainer command. */
function leaveOutDefaults(all: Candidate[]): void {
  const tolerated = all
    .filter(({ proposal, role }) => proposal.obstacle === MAY_FAIL && role !== "test")
    .flatMap(jobsOf);
  const doers = kept(all).filter(({ proposal }) => ["ci", "named"].includes(proposal.origin));
  for (const candidate of kept(all).filter(({ proposal }) => proposal.origin === "default")) {
    const [job = ""] = jobsOf(candidate);
    const { partOf } = candidate.proposal;
    // tox's `pytest tests/unit` does not stand for the `pytest tests/api` on its next line.
    const isSibling = (other: Candidate): boolean =>
      partOf !== undefined && other.proposal.partOf === partOf;
    const doer = doers.find((other) => !isSibling(other) && jobsOf(other).includes(job));
    if (doer && !candidate.proposal.isPrerequisite) candidate.leftOut = alreadyRunBy([doer.name]);
    else if (tolerated.includes(job)) candidate.leftOut = MAY_FAIL;
    else doers.push(candidate);
  }
}

function jobsOf({ proposal, calls, folder }: Candidate): string[] {
  const { own } = proposal;
  if (own?.job) return [`${folder.path} ${own.job}`];
  return calls.flatMap((call) =>
    call.program?.role === "setup" || !call.program
      ? []
      : `${call.folder.path} ${call.program.job}`,
  );
}

function foldersThatCiTests(all: Candidate[]): Set<Folder> {
  const fromCi = kept(all).filter(
    ({ proposal, role }) => proposal.origin === "ci" && role === "test",
  );
  return new Set(fromCi.flatMap(({ calls }) => calls.map(({ folder }) => folder)));
}
