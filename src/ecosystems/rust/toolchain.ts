import { join } from "node:path";
import { namesAt } from "../../support/optional-files.ts";
import type { EcosystemEnvironment } from "../environment-types.ts";

export const rustEnvironment: EcosystemEnvironment = {
  name: "Rust",
  programs: /^(cargo(-\w+)?|rustc|rustdoc|rustfmt)$/,
  projectFiles: ["Cargo.toml"],
  variables: [],
  lockfiles: ["Cargo.lock"],
  // Every command writes Cargo.lock if it is absent or out of date.
  installCommand: /\bcargo\b/,

  toolchain: ({ env: { RUSTC } }) => [
    RUSTC ? { command: RUSTC, chosenBy: "$RUSTC" } : { command: "rustc" },
  ],

  versionOf(location) {
    if (!/[\\/](cargo|rustc)(\.exe)?$/.test(location)) return undefined;
    // rustc is a launcher of a few kilobytes. Its libraries are named for their build.
    const libraries = ["../../lib", ".."].flatMap((folder) => namesAt(join(location, folder)));
    const release = libraries.filter((name) => /rustc_driver-|-rust-\d/.test(name)).join(" ");
    const version = /-rust-(\d+\.\d+\.\d+(-nightly|-beta)?)/.exec(release)?.[1];
    return { version: version ?? /toolchains[\\/]([^\\/]+)/.exec(location)?.[1], release };
  },
};
