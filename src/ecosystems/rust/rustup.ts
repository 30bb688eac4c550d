import { isAbsolute, join } from "node:path";
import { homeFolder } from "../../platform/home.ts";
import { namesAt, textAt } from "../../support/optional-files.ts";
import { type DiskPath, foldersUpFrom } from "../../support/paths.ts";
import type { Check, VersionChoice } from "../environment-types.ts";

export function rustupChoice(check: Check): VersionChoice[] {
  const home = check.env.RUSTUP_HOME || join(homeFolder(check.env), ".rustup");
  const { version, chosenBy } = toolchainFor(check, textAt(join(home, "settings.toml")) ?? "");
  // "nightly" is nightly-x86_64-unknown-linux-gnu, and not nightly-2024-05-01-x86_64-….
  const isIt = (name: string): boolean =>
    name === version ||
    (name.startsWith(`${version}-`) && !/\d/.test(name[version.length + 1] ?? ""));
  const installed = namesAt(join(home, "toolchains")).filter(isIt);
  const folders = isAbsolute(version)
    ? [version]
    : installed.map((name) => join(home, "toolchains", name));
  return [{ version, chosenBy, folders: folders.map((folder) => join(folder, "bin")) }];
}

/** In rustup's order of precedence. */
function toolchainFor({ argv, env, cwd }: Check, settings: string): Omit<VersionChoice, "folders"> {
  if (argv[1]?.startsWith("+")) return { version: argv[1].slice(1), chosenBy: argv[1] };
  if (env.RUSTUP_TOOLCHAIN) return { version: env.RUSTUP_TOOLCHAIN, chosenBy: "$RUSTUP_TOOLCHAIN" };
  const values = valuesIn(settings);
  for (const folder of foldersUpFrom(cwd)) {
    const override = values.get(folder);
    if (override) return { version: override, chosenBy: "rustup override" };
    for (const name of ["rust-toolchain", "rust-toolchain.toml"]) {
      const version = channelIn(join(folder, name));
      if (version) return { version, chosenBy: name };
    }
  }
  return { version: values.get("default_toolchain") ?? "none", chosenBy: "rustup default" };
}

/** The older form of the file holds nothing but the name. */
function channelIn(file: DiskPath): string | undefined {
  const text = textAt(file)?.trim() ?? "";
  const values = valuesIn(text);
  return values.get("channel") ?? values.get("path") ?? (/^[\w.-]+$/.test(text) ? text : undefined);
}

function valuesIn(toml: string): Map<string, string> {
  const pairs = toml.matchAll(
    /^[ \t]*["']?([^\s"'=][^\n"'=]*)["']?(?:(?<=["'])[ \t]+)?=[ \t]*["'](.*?)["']/gm,
  );
  return new Map([...pairs].map(([, key = "", value = ""]) => [key.trimEnd(), value]));
}
