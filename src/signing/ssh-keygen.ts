import { runProgram } from "../platform/program.ts";
import { CheckpointError } from "../support/errors.ts";

/** Signed along with the record, so that a signature made for anything else is worthless here. */
export const NAMESPACE = "checkpoint-run";

interface KeygenResult {
  isSuccess: boolean;
  stdout: string;
  /** Its error message, on one line. */
  problem: string;
}

/** Runs `ssh-keygen -Y`. */
export async function sshKeygen(args: string[], input = ""): Promise<KeygenResult> {
  const result = await runProgram("ssh-keygen", ["-Y", ...args], {
    input,
    errorCode: "signing-failed",
  });
  if (!result) {
    const message = "Signatures need ssh-keygen. Install OpenSSH 8.2 or later and put it on PATH.";
    throw new CheckpointError("missing-program", message);
  }
  const lines = result.stderr.split(/[\r\n]+/).filter(Boolean);
  // After failing to load a key it tries the agent, so the last line would hide the real cause.
  const cause = lines.find((line) => /^(Permissions|Load key) /.test(line)) ?? lines.at(-1);
  const problem = cause?.replace(/\.$/, "") ?? "ssh-keygen failed";
  return { isSuccess: result.exitCode === 0, stdout: result.stdout.toString().trimEnd(), problem };
}
