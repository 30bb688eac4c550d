import { relative, sep } from "node:path";
import { readCommitted } from "../git/revisions.ts";
import { SIGNING_KEY_VARIABLE } from "../inputs/variables.ts";
import type { Project } from "../project/project.ts";
import { signatureProblem } from "../signing/signatures.ts";
import type { SignatureCheck } from "../status/assessor.ts";
import { type NextFields, nextFields } from "../status/next-step.ts";
import type { StatusReport } from "../status/status-report.ts";
import { CheckpointError, causeOf } from "../support/errors.ts";
import { readIfPresent } from "../support/files.ts";
import { type DiskPath, foldersUpFrom, pathInside, realLocation } from "../support/paths.ts";
import { decodeText } from "../support/text.ts";
import type { Base } from "./base.ts";

const MOST_BYTES = 4 * 2 ** 20;

export async function signatureCheckFor(
  { layout }: Project,
  location: DiskPath,
  base: Base | undefined,
): Promise<SignatureCheck> {
  const inRepository = base && pathInRepository(base.repository.top, location);
  const bytes =
    base && inRepository ? await readFromBase(base, inRepository) : readFromDisk(location);
  const allowedSigners = decodeText(bytes);
  // In turn, or a thousand tasks would start a thousand processes at once.
  let queue: Promise<string | undefined> = Promise.resolve(undefined);
  return (run) => {
    queue = queue.then(() => signatureProblem(layout, run, allowedSigners));
    return queue;
  };
}

/** A pass that `run` would record now is of no use to this gate unless it is signed. */
export function withSigningAdvice(report: StatusReport, env: NodeJS.ProcessEnv): StatusReport {
  if (env[SIGNING_KEY_VARIABLE]) return report;
  const signing = ({ nextStep: step }: NextFields): NextFields =>
    nextFields(step?.kind === "run" ? { ...step, sign: true } : step);
  const tasks = report.tasks.map((task) => ({ ...task, ...signing(task) }));
  return { ...report, tasks, ...signing(report) };
}

/**
 * Links are followed only until the path enters the repository. Otherwise a change could replace
 * the signers file with a link to a file outside, which would then be read from disk.
 */
function pathInRepository(top: string, location: DiskPath): string | undefined {
  for (const start of [...foldersUpFrom(location)].reverse()) {
    const entry = pathInside(top, realLocation(start));
    if (entry === undefined) continue;
    return [entry, ...relative(start, location).split(sep)].filter(Boolean).join("/");
  }
  return undefined;
}

/** From the base's tip and not the merge base, so that an old branch cannot use a withdrawn key. */
async function readFromBase({ repository, commit, ref }: Base, path: string): Promise<Buffer> {
  const bytes = await readCommitted(repository, commit, path);
  if (bytes) return bytes;
  const message =
    `The signers file ${path} is not in ${ref}. With --base it is read from there, so that a change ` +
    "cannot admit its own key. Merge it first, or keep it outside the repository.";
  throw new CheckpointError("usage", message);
}

function readFromDisk(location: DiskPath): Buffer {
  let cause = "it is missing";
  try {
    const bytes = readIfPresent(location, { mostBytes: MOST_BYTES, followLink: true });
    if (bytes) return bytes;
  } catch (error) {
    cause = causeOf(error);
  }
  const message = `Cannot read the signers file ${location}: ${cause}. Name a file in OpenSSH's allowed_signers format.`;
  throw new CheckpointError("usage", message);
}
