import { existsSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { CheckpointError } from "../support/errors.ts";
import { withTemporaryFolder } from "../support/temporary-folder.ts";
import { NAMESPACE, sshKeygen } from "./ssh-keygen.ts";

/** Returns an armoured SSH signature of the text. */
export type Signer = (text: string) => Promise<string>;

/**
 * `key` is the path of a private key, or of a public one whose private half is in ssh-agent, or the
 * text of either. It is tried at once, so that a bad key is refused before any check starts.
 */
export async function signerFor(key: string): Promise<Signer> {
  const signer = isKeyText(key) ? withKeyText(key) : withKeyFile(key);
  await signer("A trial, and no record.");
  return signer;
}

export function isKeyText(key: string): boolean {
  return /-----BEGIN |\n.|^(sk-)?(ssh|ecdsa)-\S+ AAAA/.test(key);
}

function withKeyFile(path: string): Signer {
  const location = resolve(path);
  if (existsSync(location)) return (text) => sign(location, text);
  // The value is not repeated: it may be a key in a form that we do not know.
  throw failure("the key is neither a file that exists nor the text of an SSH key");
}

/** The key is on disk only for as long as one signature takes. */
function withKeyText(key: string): Signer {
  return (text) =>
    withTemporaryFolder((folder) => {
      const location = join(folder, "key");
      // OpenSSH wants LF and a final newline, which secret stores often change.
      writeFileSync(location, `${key.replaceAll("\r", "").trim()}\n`, { mode: 0o600 });
      return sign(location, text);
    });
}

async function sign(location: string, text: string): Promise<string> {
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
