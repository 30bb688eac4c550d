import { createHmac, randomBytes } from "node:crypto";
import { linkSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { homeFolder } from "../platform/home.ts";
import { readText } from "../platform/procfs.ts";
import { isWindows } from "../platform/system.ts";
import type { Environment } from "../store/environment.ts";
import type { Layout } from "../store/layout.ts";
import { digestOf } from "../support/digest.ts";
import type { DiskPath } from "../support/paths.ts";

const KEY = /^[0-9a-f]{64}$/;
/** In place of a key's id, where there is no key. No run records it. */
const NO_KEY = "no-key";

/** XDG_STATE_HOME is not read: hooks and MCP servers do not get it, and must find the same key. */
export const KEY_IN_HOME = `${isWindows ? "AppData/Local" : ".local/state"}/checkpoint-runner/key`;

/** This machine, as far as records can tell it from another. */
export class Machine {
  /**
   * Any one is enough, so that no single loss turns the comparison off: the key outlasts a new host
   * name, the home folder outlasts a lost key, and the root outlasts a sandbox's own HOME.
   */
  readonly ids: string[];
  readonly #settingsKey: string | undefined;

  constructor(layout: Layout, env: NodeJS.ProcessEnv) {
    const host = [hostname(), readText("/etc/machine-id") ?? ""];
    const userKey = readKey(userKeyFile(env));
    this.ids = [
      ...(userKey ? [idOf(["key", userKey])] : []),
      idOf(["home", host, homeFolder(env)]),
      idOf(["root", host, layout.root]),
    ];
    this.#settingsKey = readKey(checkoutKeyFile(layout)) ?? userKey;
  }

  made({ machine }: Environment): boolean {
    return machine.some((id) => this.ids.includes(id));
  }

  /** Records get pushed, and the plain hash of "PIN=1234" would give the PIN away. */
  keyedDigest(bytes: Uint8Array): string {
    const key = this.#settingsKey;
    if (!key) return `${NO_KEY}:`;
    return `${idOf(["key", key])}:${createHmac("sha256", key).update(bytes).digest("hex")}`;
  }
}

export function haveSameKey(digest: string, other: string): boolean {
  return digest.split(":")[0] === other.split(":")[0];
}

/** Call before a run. An agent's sandbox may allow no write outside the project. */
export function ensureKey(layout: Layout, env: NodeJS.ProcessEnv): void {
  if (!createKey(userKeyFile(env))) createKey(checkoutKeyFile(layout));
}

function userKeyFile(env: NodeJS.ProcessEnv): DiskPath {
  return join(homeFolder(env), KEY_IN_HOME);
}

function checkoutKeyFile(layout: Layout): DiskPath {
  return join(layout.local, "key");
}

function readKey(file: DiskPath): string | undefined {
  const key = readText(file);
  return key !== undefined && KEY.test(key) ? key : undefined;
}

/** Says whether a key is there now. A link never replaces a file, so of two runs one key stays. */
function createKey(file: DiskPath): boolean {
  if (readKey(file)) return true;
  const key = randomBytes(32).toString("hex");
  const draft = `${file}.${randomBytes(4).toString("hex")}`;
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(draft, key, { mode: 0o600, flag: "wx" });
    try {
      linkSync(draft, file);
    } catch {
      // Another run was first, the file is damaged, or this file system has no hard links.
      if (!readKey(file)) writeFileSync(file, key, { mode: 0o600 });
    } finally {
      rmSync(draft);
    }
  } catch {
    return false;
  }
  return readKey(file) !== undefined;
}

function idOf(facts: unknown[]): string {
  return digestOf(["checkpoint-machine", ...facts]).slice(0, 16);
}
