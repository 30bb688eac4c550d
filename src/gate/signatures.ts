import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Layout } from "../store/layout.ts";
import { type RunRecord, sealedText } from "../store/record.ts";
import { sha256 } from "../support/digest.ts";
import { causeOf } from "../support/errors.ts";
import { readIfPresent } from "../support/files.ts";
import { NAMESPACE, sshKeygen } from "./ssh-keygen.ts";

const LARGEST_SIGNATURE = 2 ** 20;

/** Checks runs against one list of allowed signers. `folder` is private, and for copies. */
export class SignatureChecker {
  readonly #layout: Layout;
  readonly #folder: string;
  readonly #signers: string;

  constructor(layout: Layout, allowedSigners: string, folder: string) {
    this.#layout = layout;
    this.#folder = folder;
    this.#signers = join(folder, "allowed_signers");
    writeFileSync(this.#signers, allowedSigners);
  }

  /** Why the run's signature is not accepted, or nothing if it is. */
  async problemWith(run: RunRecord): Promise<string | undefined> {
    let signature: Buffer | undefined;
    try {
      const location = this.#layout.runFile(run.task, run.runId, "sig");
      signature = readIfPresent(location, { mostBytes: LARGEST_SIGNATURE });
    } catch (error) {
      return `its signature cannot be read: ${causeOf(error)}`;
    }
    if (!signature) return "its pass is not signed";

    // A copy, so that ssh-keygen opens nothing that came from someone else.
    const text = sealedText(run);
    const copy = join(this.#folder, `${sha256(text)}.sig`);
    writeFileSync(copy, signature);
    const files = ["-f", this.#signers, "-s", copy];
    const found = await sshKeygen(["find-principals", ...files]);
    for (const principal of found.isSuccess ? found.stdout.split(/\r?\n/) : []) {
      const verified = await sshKeygen(
        ["verify", ...files, "-n", NAMESPACE, "-I", principal],
        text,
      );
      if (verified.isSuccess) return undefined;
    }

    // This accepts any key, so it only chooses the wording.
    const fits = await sshKeygen(["check-novalidate", "-n", NAMESPACE, "-s", copy], text);
    if (!fits.isSuccess) return "its signature does not fit its record";
    const key = /SHA256:\S+/.exec(fits.stdout)?.[0] ?? "a key";
    return `its pass is signed by ${key}, which the signers file does not allow`;
  }
}
