import { existsSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { writeDurably } from "../store/durable.ts";
import type { Layout } from "../store/layout.ts";
import { type RunRecord, sealedText } from "../store/record.ts";
import { CheckpointError } from "../support/errors.ts";
import type { DiskPath } from "../support/paths.ts";
import { withTemporaryFolder } from "../support/temporary-folder.ts";
import { keyThatSigned, readSignature } from "./signatures.ts";
import { NAMESPACE, sshKeygen } from "./ssh-keygen.ts";

const SAMPLE_TEXT = "A sample, signed to test the key.";

type Sign = (text: string) => Promise<string>;

export interface Signer {
  /** Puts the run's signature into history. */
  sign(run: RunRecord): Promise<void>;
  hasSigned(run: RunRecord): Promise<boolean>;
}

/**
 * `key` is the path of a private key, or of a public one whose private half is in ssh-agent, or the
 * text of either. It is tried at once, so that a bad key is refused before any check starts.
 */
export async function signerFor(layout: Layout, key: string): Promise<Signer> {
  const signText = isKeyText(key) ? withKeyText(key) : withKeyFile(key);
  const fingerprint = await keyThatSigned(SAMPLE_TEXT, await signText(SAMPLE_TEXT));
  if (fingerprint === undefined) throw failure("ssh-keygen does not accept its own signature");
  return {
    async sign(run) {
      const signature = await signText(sealedText(run));
      await writeDurably(layout.runFile(run.task, run.runId, "sig"), signature);
    },
    async hasSigned(run) {
      const signature = readSignature(layout, run);
      return !!signature && (await keyThatSigned(sealedText(run), signature)) === fingerprint;
    },
  };
}

function isKeyText(key: string): boolean {
  return /^\s*(-----BEGIN |(sk-)?(ssh|ecdsa)-\S+ AAAA)/.test(key);
}

function withKeyFile(path: string): Sign {
  const location = resolve(path);
  if (existsSync(location)) return (text) => sign(location, text);
  // The value is not repeated: it may be a key in a form that we do not know.
  throw failure("the key is neither a file that exists nor the text of an SSH key");
}

/** The key is on disk only for as long as one signature takes. */
function withKeyText(key: string): Sign {
  return (text) =>
    withTemporaryFolder((folder) => {
      const location = join(folder, "key");
      // OpenSSH wants LF and a final newline, which secret stores often change.
      writeFileSync(location, `${key.replaceAll("\r", "").trim()}\n`, { mode: 0o600 });
      return sign(location, text);
    });
}

async function sign(location: DiskPath, text: string): Promise<string> {
  const answer = await sshKeygen(["sign", "-f", location, "-n", NAMESPACE], text);
  if (answer.isSuccess) return `${answer.stdout}\n`;
  throw failure(answer.problem);
}

function failure(cause: string): CheckpointError {
  return new CheckpointError(
    "signing-failed",
    `Cannot sign: ${cause}. Give --sign or CHECKPOINT_SIGNING_KEY a private SSH key that only you ` +
      "can read, or a public key whose private half is in ssh-agent.",
  );
}
