import { statSync } from "node:fs";
import { dirname, extname, join, sep } from "node:path";
import { readIfPresent } from "../support/files.ts";
import { type DiskPath, realLocation } from "../support/paths.ts";

/** A launcher whose bytes stay the same when the program behind it changes. */
export interface Shim {
  /** What put it there, if that is known. */
  manager: string | null;
  /** Where a project pins the program's version. */
  versionFile: string | null;
}

const BY_LOCATION: [place: RegExp, manager: string, versionFile: string][] = [
  [/pyenv(-win)?\/shims\//, "pyenv", ".python-version"],
  [/rbenv\/shims\//, "rbenv", ".ruby-version"],
  [/nodenv\/shims\//, "nodenv", ".node-version"],
  [/goenv\/shims\//, "goenv", ".go-version"],
  [/jenv\/shims\//, "jenv", ".java-version"],
  [/asdf\/shims\//, "asdf", ".tool-versions"],
  [/mise\/shims\//, "mise", "mise.toml"],
  [/volta\/bin\//i, "Volta", "package.json"],
  [/\/corepack\/(dist|shims)\//, "Corepack", "package.json"],
];
const LARGEST_LAUNCHER = 16 * 1024;
const SHELL_SCRIPT = /^#!.*\b(ba|da|z)?sh\b/;
const HANDS_OVER = /^(?=.*\bexec\s).*"\$@"/m;

/** Judges by the file's place and bytes. It starts nothing. */
export function shimAt(location: DiskPath): Shim | undefined {
  const places = [location, realLocation(location)].map((path) => path.split(sep).join("/"));
  for (const [place, manager, versionFile] of BY_LOCATION) {
    if (places.some((path) => place.test(path))) return { manager, versionFile };
  }
  if (isRustupProxy(location)) return { manager: "rustup", versionFile: "rust-toolchain.toml" };
  const isShim = places.some((path) => /\/shims\/[^/]+$/.test(path)) || isLauncher(location);
  return isShim ? { manager: null, versionFile: null } : undefined;
}

/** `cargo` and `rustc` are links, hard or symbolic, to the `rustup` beside them. */
function isRustupProxy(location: DiskPath): boolean {
  const sibling = join(dirname(location), `rustup${extname(location)}`);
  const rustup = statSync(sibling, { throwIfNoEntry: false });
  return rustup !== undefined && sibling !== location && rustup.ino === statSync(location).ino;
}

function isLauncher(location: DiskPath): boolean {
  try {
    const bytes = readIfPresent(location, { mostBytes: LARGEST_LAUNCHER, followLink: true });
    const text = bytes?.toString() ?? "";
    return SHELL_SCRIPT.test(text) && HANDS_OVER.test(text);
  } catch {
    return false;
  }
}
