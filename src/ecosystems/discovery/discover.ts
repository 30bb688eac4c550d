import { withoutRepeats } from "../../support/text.ts";
import type { Command } from "../shell/parse.ts";
import { CallReader } from "./calls.ts";
import { candidatesFor } from "./candidates.ts";
import { chooseByOrigin, chooseByWork, kept } from "./choose.ts";
import { listLeftOut } from "./left-out.ts";
import { oncePerFolder, type ProjectFiles } from "./project-files.ts";
import { workOf } from "./run-once.ts";
import { inputsOf, projectFolders } from "./subprojects.ts";
import { type Call, type Candidate, type Ecosystem, ROLES, type Skipped } from "./types.ts";
import { unrunTests } from "./unrun-tests.ts";
import { readCi } from "./workflows/index.ts";

export interface Discovery {
  /** In the order in which they are to run. */
  candidates: Candidate[];
  skipped: Skipped[];
  warnings: string[];
  /** Every command that was seen, registered or not. */
  seen: Call[];
  /** What a command checks, to compare a registered task with a candidate. */
  workOf(command: Command): Set<string>;
}

/** The checks that a project's files describe. It reads them, and starts nothing. */
export function discover(
  tree: ProjectFiles,
  ecosystems: Ecosystem[],
  { workspaces }: { workspaces: boolean },
): Discovery {
  const reader = new CallReader(tree, ecosystems);
  const callsOf = (command: Command): [Call, ...Call[]] => reader.reach(reader.read(command));
  const ci = readCi(tree);
  const runnable = ci.proposals.filter(({ obstacle }) => obstacle === undefined);
  const context = { workspaces, ciCalls: runnable.flatMap(({ command }) => callsOf(command)) };

  const projects = projectFolders(
    tree,
    ecosystems.flatMap(({ manifest }) => manifest ?? []),
  );
  const found = projects.folders.flatMap((folder) =>
    ecosystems.flatMap((ecosystem) => ecosystem.propose?.(folder, context) ?? []),
  );
  const sources = [ci, ...found];
  const all = candidatesFor(
    sources.flatMap(({ proposals = [] }) => proposals),
    reader,
  );
  for (const candidate of all) {
    if (candidate.folder.path !== ".")
      candidate.name = `${candidate.folder.path}:${candidate.name}`;
  }

  chooseByOrigin(all);
  for (const ecosystem of ecosystems) ecosystem.link?.(kept(all), context);
  chooseByWork(all);
  const candidates = inRunningOrder(kept(all));
  narrowInputs(candidates, new Set(projects.folders));

  const leftOut = listLeftOut(all);
  const otherFolders = projects.skipped.filter(
    ({ source }) => !all.some(({ proposal }) => proposal.source === source),
  );
  const skipped = [
    ...leftOut,
    ...sources.flatMap((each) => each.skipped ?? []),
    ...otherFolders,
    ...unrunTests(tree, all),
  ];
  return {
    candidates,
    skipped: [...new Map(skipped.map((item) => [`${item.name}\0${item.reason}`, item])).values()],
    warnings: [
      ...withoutRepeats(sources.flatMap(({ warnings = [] }) => warnings)),
      ...lackOfTests(candidates),
    ],
    seen: withoutRepeats(all.flatMap(({ calls }) => calls)),
    workOf: (command) => workOf(callsOf(command), true),
  };
}

function lackOfTests(candidates: Candidate[]): string[] {
  const mayTest =
    candidates.length === 0 || candidates.some(({ role }) => role === "test" || role === "other");
  return mayTest
    ? []
    : [
        "None of the checks that were found runs tests. If there are some, register them with checkpoint add.",
      ];
}

function inRunningOrder(candidates: Candidate[]): Candidate[] {
  return candidates.toSorted(
    (a, b) =>
      Number(b.proposal.prepares ?? false) - Number(a.proposal.prepares ?? false) ||
      Number(a.folder.path > b.folder.path) - Number(a.folder.path < b.folder.path) ||
      ROLES.indexOf(a.role) - ROLES.indexOf(b.role),
  );
}

function narrowInputs(candidates: Candidate[], projects: Set<Candidate["folder"]>): void {
  const inputs = oncePerFolder(inputsOf);
  for (const { folder, definition, calls } of candidates) {
    const staysInside = calls.every(
      (call) =>
        call.folder.upToRoot().includes(folder) && !/(^|[\s=])\.\.(\/|\s|$)/.test(call.line),
    );
    if (projects.has(folder) && staysInside && !definition.files)
      Object.assign(definition, inputs(folder));
  }
}
