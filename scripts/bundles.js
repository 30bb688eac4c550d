// Bundles the source with esbuild, for dist/ and for the single executable.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { licenceNotices } from "./licences.js";

export const root = fileURLToPath(new URL("..", import.meta.url));
const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

export const LAUNCHER = "checkpoint.cjs";
export const LICENCES = "THIRD-PARTY-LICENSES.txt";

/** Called so often that a slimmer bundle of their own pays; see docs/performance.md. */
const FREQUENT_COMMANDS = ["status", "verify", "run", "hook"];

const common = {
  absWorkingDir: root,
  bundle: true,
  platform: "node",
  target: "node20.19",
  write: false,
  metafile: true,
  legalComments: "none",
  logLevel: "warning",
  define: { PACKAGE_VERSION: JSON.stringify(version) },
};

const commonJs = {
  ...common,
  format: "cjs",
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 160,
  supported: { "dynamic-import": false },
  inject: ["scripts/shims/import-meta-url.js"],
  define: { ...common.define, "import.meta.url": "importMetaUrl" },
  alias: {
    // Its default build hides its imports from bundlers.
    "jsonc-parser": "jsonc-parser/lib/esm/main.js",
    "yargs/helpers": "./scripts/shims/yargs-parser.js",
    // From Node 22, loading it prints a warning where both NO_COLOR and FORCE_COLOR are set.
    assert: "./scripts/shims/assert.js",
  },
};

/** The launcher reads bundles as Latin-1, and esbuild leaves regular expressions unescaped. */
function asAscii(source) {
  const asEscape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return Buffer.from(source.replace(/[\u0080-\uffff]/g, asEscape));
}

/**
 * esbuild wraps each module in an object whose one key is the module's path. V8 makes a hidden class
 * for every such key, and hundreds of them took 8 ms of each command.
 */
function withOneModuleKey(source) {
  return source.replace(/(__(?:esm|commonJS)\(\s*\{\s*)"[^"]+"(?=\s*\()/g, "$1load");
}

/** Leaves out what the other commands would load: even unused code takes time to start. */
function onlyFor(command) {
  const setup = (bundler) =>
    bundler.onResolve({ filter: /./ }, ({ kind, importer, path }) => {
      const owner = /[\\/]cli[\\/]commands[\\/](.+)\.ts$/.exec(importer)?.[1];
      const isAnothers = kind === "dynamic-import" && owner !== undefined && owner !== command;
      // The launcher takes the whole bundle for `run --watch`.
      const isWatcher = path.endsWith("/watch-in-terminal.ts");
      return isAnothers || isWatcher ? { path, external: true } : undefined;
    });
  return { name: "only-for", setup };
}

/** The files of the command line, by name. */
export async function bundleCommandLine({ isSingleExecutable = false } = {}) {
  const define = { ...commonJs.define, IS_SINGLE_EXECUTABLE: String(isSingleExecutable) };
  const bundle = async (name, entry, plugins = []) => {
    const options = { ...commonJs, define, entryPoints: [entry], plugins };
    const { outputFiles, metafile } = await build(options);
    const [{ text, hash }] = outputFiles;
    return { name, text, hash, inputs: Object.keys(metafile.inputs) };
  };
  const bundles = await Promise.all([
    bundle("cli.cjs", "src/cli/main.ts"),
    ...FREQUENT_COMMANDS.map((name) =>
      bundle(`cli-${name}.cjs`, "src/cli/main.ts", [onlyFor(name)]),
    ),
    bundle("hash-worker.cjs", "src/inputs/parallel/worker.ts"),
  ]);
  const launcher = await build({
    ...common,
    define: {
      IS_SINGLE_EXECUTABLE: define.IS_SINGLE_EXECUTABLE,
      BUILD_HASH: JSON.stringify(bundles.map(({ hash }) => hash).join()),
      FREQUENT_COMMANDS: JSON.stringify(FREQUENT_COMMANDS),
    },
    format: "cjs",
    entryPoints: ["src/cli/launcher.ts"],
    banner: { js: "#!/usr/bin/env node" },
  });
  const licences = licenceNotices(
    root,
    bundles.flatMap(({ inputs }) => inputs),
  );
  return new Map([
    ...bundles.map(({ name, text }) => [name, asAscii(withOneModuleKey(text))]),
    [LAUNCHER, Buffer.from(launcher.outputFiles[0].contents)],
    [LICENCES, Buffer.from(licences)],
  ]);
}

export async function bundleLibrary() {
  const options = { format: "esm", packages: "external", entryPoints: ["src/index.ts"] };
  return (await build({ ...common, ...options })).outputFiles[0].contents;
}
