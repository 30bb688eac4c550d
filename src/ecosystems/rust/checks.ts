import * as z from "zod";
import { readToml } from "../discovery/documents.ts";
import { inOtherFolder } from "../discovery/other-folder.ts";
import type { Folder } from "../discovery/project-files.ts";
import type { Candidate, Ecosystem, Found, Proposal } from "../discovery/types.ts";
import { cargoRootOf, RUST_PROGRAMS, withoutToolchain } from "./programs.ts";

const packageSchema = z.object({ name: z.string(), version: z.string() });
const manifestSchema = z.object({ package: packageSchema });
const lockfileSchema = z.object({ package: z.array(packageSchema) });

export const RUST: Ecosystem = {
  manifest: /^Cargo\.toml$/,
  programs: RUST_PROGRAMS,
  unwrap: withoutToolchain,
  recipeOf: (words, folder) =>
    words[0] === "cargo"
      ? inOtherFolder(words, folder, { flag: /^--manifest-path$/, manifest: "Cargo.toml" })
      : undefined,
  propose,
  link,
};

function propose(folder: Folder): Found {
  if (!folder.has("Cargo.toml") || cargoRootOf(folder) !== folder) return {};
  const manifest = folder.text("Cargo.toml");
  const source = folder.fromRoot("Cargo.toml");
  const cargo = (...args: string[]): Proposal => ({
    command: { words: ["cargo", ...args], folder: folder.path },
    origin: "default",
    source,
  });
  const all = /^[ \t]*\[workspace[\].]/m.test(manifest) ? ["--workspace"] : [];
  const usesClippy =
    folder.matching(/^\.?clippy\.toml$/).length > 0 ||
    /^\[(workspace\.)?lints\.clippy\]/m.test(manifest);
  const usesRustfmt = folder.matching(/^\.?rustfmt\.toml$/).length > 0;

  // The first `cargo test` would write the lockfile, and so change its own inputs. Excluding the
  // file would hide every later update, so it becomes the output of a step of its own. One that git
  // ignores is part of the environment, and is missing in every new clone.
  const definition = {
    files: [folder.fromRoot("**/Cargo.toml")],
    outputs: [folder.fromRoot("Cargo.lock")],
  };
  const fetch: Proposal = {
    ...cargo("fetch"),
    name: "fetch",
    own: { role: "build", definition },
    isPrerequisite: true,
    prepares: true,
  };
  const proposals = [
    !hasCurrentLockfile(folder) && fetch,
    usesRustfmt && cargo("fmt", "--all", "--check"),
    usesClippy && cargo("clippy", ...all, "--all-targets"),
    cargo("test", ...all),
  ];
  const isElsewhere =
    folder.tree.env.CARGO_TARGET_DIR !== undefined ||
    /^target-dir\b/m.test(folder.text(".cargo/config.toml"));
  return {
    proposals: proposals.filter((proposal) => proposal !== false),
    warnings: isElsewhere
      ? [
          `Cargo builds ${source} outside target/, where a file that is replaced by an older one goes unnoticed.`,
        ]
      : [],
  };
}

/** A release often raises the version in Cargo.toml alone, and Cargo then corrects the lockfile. */
function hasCurrentLockfile(folder: Folder): boolean {
  const locked = readToml(folder.text("Cargo.lock"), lockfileSchema)?.package ?? [];
  const lagsBehind = (file: string): boolean => {
    const own = readToml(folder.text(file), manifestSchema)?.package;
    const entries = locked.filter(({ name }) => name === own?.name);
    return entries.length > 0 && entries.every(({ version }) => version !== own?.version);
  };
  return folder.has("Cargo.lock") && !folder.matching(/(^|\/)Cargo\.toml$/).some(lagsBehind);
}

function link(candidates: Candidate[]): void {
  for (const fetch of candidates.filter(({ proposal }) => proposal.prepares)) {
    const writesLockfile = ({ calls }: Candidate): boolean =>
      calls.some(
        ({ line, folder }) => /^cargo (?!fmt)/.test(line) && cargoRootOf(folder) === fetch.folder,
      );
    for (const candidate of candidates) {
      if (candidate !== fetch && writesLockfile(candidate)) candidate.needs.push(fetch);
    }
  }
}
