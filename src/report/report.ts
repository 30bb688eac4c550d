import { maskText } from "../capture/mask.ts";
import { secretValues } from "../capture/secrets.ts";
import { diffAgainst } from "../gate/base.ts";
import { verify } from "../gate/verify.ts";
import type { ScanObserver } from "../inputs/hasher.ts";
import type { Project } from "../project/project.ts";
import { CheckpointError } from "../support/errors.ts";
import { describe } from "./describe.ts";
import { limited } from "./diff.ts";
import type { HandoffReport } from "./types.ts";

export interface ReportOptions extends ScanObserver {
  profile?: string | undefined;
  /** A ref. Adds the files changed since the merge base with it, and what the gate finds. */
  base?: string | undefined;
  /** Adds the unified diff. Needs `base`. */
  diff?: boolean | undefined;
}

/** The handoff: the gate's own verdict, with each task's log, guide and past runs. */
export async function report(
  project: Project,
  { profile, base, diff, ...observer }: ReportOptions = {},
): Promise<HandoffReport> {
  if (diff && base === undefined) {
    const message = "--diff needs --base. For what is not yet committed, add --base HEAD.";
    throw new CheckpointError("usage", message);
  }
  const verdicts = await verify(project, { profile, base, ...observer, listsAllTasks: true });
  const handoff = await describe(project, verdicts);
  if (!diff || base === undefined) return handoff;
  const secrets = secretValues(project.env, project.registry.secrets);
  return { ...handoff, ...limited(maskText(await diffAgainst(project, base), secrets)) };
}
