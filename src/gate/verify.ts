import { resolve } from "node:path";
import type { Content } from "../git/content.ts";
import { Scan } from "../inputs/scan.ts";
import type { Project } from "../project/project.ts";
import { withCachedScan } from "../project/scans.ts";
import type { Judged } from "../project/stored.ts";
import { withPrerequisites } from "../registry/graph.ts";
import { demandedTasks } from "../registry/select.ts";
import { Assessor } from "../status/assessor.ts";
import { patternFindings } from "../status/pattern-findings.ts";
import { reportOn, type StatusReport } from "../status/status-report.ts";
import { CheckpointError } from "../support/errors.ts";
import { findBase } from "./base.ts";
import { type BaseComparison, type CompareOptions, compareWithBase } from "./compare.ts";
import { effectsOf, type Policy } from "./effects.ts";
import { signatureCheckFor, withSigningAdvice } from "./signers.ts";

export interface VerifyOptions extends CompareOptions, Policy {
  /** Also compare the work with its merge base with this ref. */
  base?: string | undefined;
  /** An allowed_signers file, relative to the root. Only passes signed by one of its keys count. */
  signers?: string | undefined;
  /** Only passes made in a clean copy count. */
  clean?: boolean | undefined;
  /** List the tasks that are not demanded too. The verdict stays the same. */
  listsAllTasks?: boolean | undefined;
}

export type { Judged };

export interface VerifyReport extends StatusReport {
  judged: Judged;
  base: BaseComparison | null;
  /** The absolute path of the file that signatures were checked against. */
  signers: string | null;
}

/**
 * The gate, on the working tree. It reads every input and log anew, unless `useStatCache` lets it
 * skip the files whose stat is unchanged, as `status` does.
 */
export async function verify(
  project: Project,
  options: VerifyOptions & { useStatCache?: boolean | undefined } = {},
): Promise<VerifyReport> {
  const judgeWith = (scan: Scan) => judge(project, scan, { kind: "working-tree" }, options);
  const report = await (options.useStatCache
    ? withCachedScan(project, options, judgeWith)
    : judgeWith(new Scan(project, options)));
  return { ...report, judged: { kind: "working-tree" } };
}

/** `scan` looks at `content`, whose registry the project has. */
export async function judge(
  project: Project,
  scan: Scan,
  content: Content,
  options: VerifyOptions,
): Promise<Omit<VerifyReport, "judged">> {
  const { registry, root } = project;
  const withEffect = effectsOf(options);
  if (options.scope?.length && options.base === undefined) {
    const message =
      "--scope needs --base, to know which files have changed. Add it, as in --base main.";
    throw new CheckpointError("usage", message);
  }
  if (options.requireBaseline && options.base === undefined) {
    throw new CheckpointError(
      "usage",
      "--require-baseline needs --base. Add it, as in --base main.",
    );
  }
  const demanded = demandedTasks(registry, options);
  const base = options.base === undefined ? undefined : await findBase(root, options.base, content);

  const signers = options.signers === undefined ? null : resolve(root, options.signers);
  const checkSignature = signers ? await signatureCheckFor(project, signers, base) : undefined;

  const assessor = new Assessor({ ...project, demandsClean: options.clean }, scan, checkSignature);
  const shown = options.listsAllTasks ? [...registry.tasks.values()] : demanded;
  const report = await reportOn(assessor, shown, options);
  const compared = base && (await compareWithBase(assessor, base, options));
  const involved = withPrerequisites(registry, demanded).map((task) => assessor.assess(task));
  const findings = [
    ...(compared?.findings ?? []),
    ...(await Promise.all(involved)).flatMap((assessment) => assessment.findings),
    ...(await patternFindings(assessor, demanded)),
  ].map(withEffect);
  return {
    ...(checkSignature ? withSigningAdvice(report, project.env) : report),
    ok: report.ok && findings.every(({ effect }) => effect !== "blocks"),
    findings,
    base: compared?.comparison ?? null,
    signers,
  };
}
