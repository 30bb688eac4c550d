import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Layout } from "../store/layout.ts";
import { type RunRecord, sealedText } from "../store/record.ts";
import { readIfPresent } from "../support/files.ts";
import { withTemporaryFolder } from "../support/temporary-folder.ts";
import { NAMESPACE, sshKeygen } from "./ssh-keygen.ts";

const LARGEST_SIGNATURE = 2 ** 20;

/** Why the run's signature is not accepted under an allowed_signers text, or nothing if it is. */
export async function signatureProblem(
  layout: Layout,
  run: RunRecord,
  allowedSigners: string,
): Promise<string | undefined> {
  const signature = readSignature(layout, run);
  if (!signature) return "its pass is not signed";
  const text = sealedText(run);
  if (await isAllowed(text, signature, allowedSigners)) return undefined;
  const key = await keyThatSigned(text, signature);
  return key === undefined
    ? "its signature does not fit its record"
    : `its pass is signed by the ${key}, which the signers file does not allow`;
}

export function readSignature(layout: Layout, { task, runId }: RunRecord): Buffer | undefined {
  try {
    return readIfPresent(layout.runFile(task, runId, "sig"), { mostBytes: LARGEST_SIGNATURE });
  } catch {
    return undefined;
  }
}

/** The key's type and fingerprint, if the signature fits the text. The key need not be allowed. */
export function keyThatSigned(
  text: string,
  signature: string | Buffer,
): Promise<string | undefined> {
  return withTemporaryFolder(async (folder) => {
    const file = writeCopy(folder, "signature", signature);
    const answer = await sshKeygen(["check-novalidate", "-n", NAMESPACE, "-s", file], text);
    return answer.isSuccess ? /\S+ key SHA256:\S+/.exec(answer.stdout)?.[0] : undefined;
  });
}

function isAllowed(text: string, signature: Buffer, allowedSigners: string): Promise<boolean> {
  return withTemporaryFolder(async (folder) => {
    const copy = writeCopy(folder, "signature", signature);
    // A line at a time: ssh-keygen would stop at a key's first line, which may be for another use.
    for (const line of linesFor(signature, allowedSigners)) {
      const files = ["-f", writeCopy(folder, "signers", `${line}\n`), "-s", copy];
      const found = await sshKeygen(["find-principals", ...files]);
      for (const principal of found.isSuccess ? found.stdout.split(/\r?\n/) : []) {
        const args = ["verify", ...files, "-n", NAMESPACE, "-I", principal];
        if ((await sshKeygen(args, text)).isSuccess) return true;
      }
    }
    return false;
  });
}

/** The lines whose key occurs in the signature. Skipping the rest saves two processes a line. */
function linesFor(signature: Buffer, allowedSigners: string): string[] {
  const blob = Buffer.from(signature.toString().replace(/-----[^-]+-----/g, ""), "base64");
  const isInSignature = (word: string): boolean =>
    word.startsWith("AAAA") && blob.includes(Buffer.from(word, "base64"));
  return allowedSigners.split(/\r?\n/).filter((line) => line.split(/\s+/).some(isInSignature));
}

/** ssh-keygen gets copies, so that it opens no path that someone else could have prepared. */
function writeCopy(folder: string, name: string, data: string | Buffer): string {
  const location = join(folder, name);
  writeFileSync(location, data);
  return location;
}
