import { posix } from "node:path";
import * as z from "zod";
import { readToml } from "../discovery/documents.ts";
import { countedUnless } from "../discovery/floors.ts";
import { markedBy } from "../discovery/generated-paths.ts";
import { type Folder, oncePerFolder } from "../discovery/project-files.ts";
import type { Call, Facts, Program } from "../discovery/types.ts";

/** Through `--cfg` or another target, each can compile tests away. */
const CARGO_ENV = [
  "RUSTFLAGS",
  "RUSTDOCFLAGS",
  "CARGO_BUILD_RUSTFLAGS",
  "CARGO_ENCODED_RUSTFLAGS",
  "CARGO_BUILD_TARGET",
];
const BUILT_IN = /^(test|t|build|b|check|c|doc)$/;
const packageSchema = z.object({ package: z.object({ name: z.string() }) });

const CHECKS: Program[] = [
  {
    command: /^cargo (test|t|nextest run|llvm-cov)\b(?!.*--no-run)/,
    role: "test",
    partFlags: ["--lib", "--doc", "--tests"],
    floor: (call, isInRecipe) =>
      hasTests(call.folder)
        ? countedUnless(/ --(doc|examples?|bins?|bench(es)?)\b|--format|--message-format/)(
            call,
            isInRecipe,
          )
        : undefined,
  },
  {
    command: /^cargo clippy\b/,
    role: "lint",
    name: "clippy",
    stricterFlags: / --(?= -)| (-D ?|--deny[= ])\S+/g,
  },
  { command: /^cargo fmt\b/, role: "format", name: "fmt", ignoredFlags: / (--all|--)(?= |$)/g },
  { command: /^cargo (check|c)\b/, role: "types", name: "check" },
  { command: /^cargo doc\b/, role: "lint", name: "doc" },
  { command: /^cargo (build|b|test)\b/, role: "build" },
];

export const RUST_PROGRAMS: Program[] = [
  {
    command:
      /^(rustup|rustc -)|^cargo (install|binstall|fetch|update|generate-lockfile|clean|tree)\b/,
    role: "setup",
  },
  ...CHECKS.map((program) => ({
    ignoredFlags: / (--locked|--frozen|--offline|--no-fail-fast|-q|--quiet|-- --nocapture)(?= |$)/g,
    isInstalled: ({ words: [, action = ""], folder }: Call) =>
      folder.hasProgram(BUILT_IN.test(action) ? "cargo" : `cargo-${action}`),
    ...program,
  })),
  { command: /\bcargo (?!fmt)/, obstacle: whyNotHere, facts: cargoFacts },
];

/** `cargo +stable test` gives `cargo test`. */
export function withoutToolchain([program, second, ...rest]: string[]): string[] | undefined {
  return program === "cargo" && second?.startsWith("+") ? [program, ...rest] : undefined;
}

/** The folder with the lockfile and `target`: the workspace's, or else the package's. */
export function cargoRootOf(folder: Folder): Folder {
  const homes = folder.upToRoot().filter((each) => each.has("Cargo.toml"));
  const [own = folder] = homes;
  const isMemberOf = (home: Folder): boolean => {
    const manifest = home.text("Cargo.toml");
    const excluded =
      /^exclude\s*=\s*\[([^\]]*)\]/m.exec(manifest.slice(manifest.indexOf("[workspace")))?.[1] ??
      "";
    const path = posix.relative(home.path, own.path);
    return /^[ \t]*\[workspace[\].]/m.test(manifest) && !excluded.includes(`"${path}"`);
  };
  return homes.find(isMemberOf) ?? own;
}

const hasTests = oncePerFolder((folder) => {
  const sources = folder.matching(/^(?!target\/).*\.rs$/);
  return sources.length === 0 || sources.some((file) => /#\[[\w:]*test\b/.test(folder.text(file)));
});

function whyNotHere({ command }: Call): string | undefined {
  const line = command.words.join(" ");
  if (/ \+(?!stable)\S| -Z ?\w|\bmiri\b/.test(line)) return "it needs a particular toolchain";
  return / --target[= ](?!x86_64-unknown-linux-gnu)/.test(line)
    ? "it builds for another platform"
    : undefined;
}

function cargoFacts({ folder }: Call): Facts {
  const root = cargoRootOf(folder);
  const target = posix.join(posix.relative(folder.path, root.path), "target");
  const names = root
    .matching(/(^|\/)Cargo\.toml$/)
    .flatMap((file) => readToml(root.text(file), packageSchema)?.package.name ?? []);
  const packages = names.length > 1 ? `{${[...new Set(names)].join(",")}}` : names[0];
  return {
    env: CARGO_ENV,
    generated: [
      { pattern: `${target}/`, isGenerated: markedBy(/(CACHEDIR\.TAG|\.rustc_info\.json)$/) },
    ],
    // Cargo compares times, and so misses a file that is replaced by an older one. Without their
    // fingerprints it compiles the project's own packages again, and keeps its dependencies.
    rebuild: {
      incremental: ["**"],
      remove: [`${target}/*/.fingerprint/${packages ? `${packages}-*` : "*"}`],
    },
    isSlow: true,
  };
}
