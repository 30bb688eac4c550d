// Builds dist/: the command line as bundles that need nothing installed, and the library.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import { asAscii, common, commonJs, root } from "./bundling.js";
import { publicDeclarations, sourcesHash } from "./declarations.js";
import { licenceNotices } from "./licences.js";

// Large, and not needed by `status`: each gets a file of its own that is read on first use.
const LOADED_LATER = /^(execa|saxes|yaml|@modelcontextprotocol\/.*)$/;

const EVERYDAY_COMMANDS = ["status", "verify", "run"];

// By package, not by entry point: two copies of the MCP SDK would not recognise each other's classes.
const vendored = new Map();
const splitOffVendors = {
  name: "split-off-vendors",
  setup(bundler) {
    bundler.onResolve({ filter: LOADED_LATER }, ({ path }) => {
      const name = path.replace(/^@([^/]+)\//, "$1-").split("/")[0];
      const file = `vendor/${name}.cjs`;
      vendored.set(file, new Set(vendored.get(file)).add(path));
      return { path: `./${file}`, external: true };
    });
  },
};

/** By rename, and only if changed: checkpoint may be running from dist/ while it checks itself. */
function install(file, contents, mode = 0o644) {
  if (existsSync(file) && readFileSync(file).equals(contents)) return;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(`${file}.new`, contents, { mode });
  renameSync(`${file}.new`, file);
}

/** Leaves out what the other commands would load: even unused code takes time to start. */
function onlyFor(command) {
  const setup = (bundler) =>
    bundler.onResolve({ filter: /./ }, ({ kind, importer, path }) => {
      const owner = /[\\/]cli[\\/]commands[\\/](.+)\.ts$/.exec(importer)?.[1];
      const isAnothers = kind === "dynamic-import" && owner !== undefined && owner !== command;
      return isAnothers ? { path, external: true } : undefined;
    });
  return { name: "only-for", setup };
}

const cliBundle = (outfile, ...plugins) =>
  build({
    ...commonJs,
    entryPoints: ["src/cli/main.ts"],
    outfile,
    plugins: [...plugins, splitOffVendors],
  });
const clis = await Promise.all([
  cliBundle("dist/cli.cjs"),
  ...EVERYDAY_COMMANDS.map((name) => cliBundle(`dist/cli-${name}.cjs`, onlyFor(name))),
]);
const vendors = await Promise.all(
  [...vendored].map(([file, entries]) => {
    const exports = [...entries].sort().map((entry) => `export * from "${entry}";`);
    const stdin = { contents: exports.join("\n"), resolveDir: root };
    return build({ ...commonJs, stdin, outfile: `dist/${file}` });
  }),
);
const bundles = [...clis, ...vendors];
const bundleHashes = bundles.flatMap(({ outputFiles }) => outputFiles.map(({ hash }) => hash));
const launcher = await build({
  ...common,
  define: {
    BUILD_HASH: JSON.stringify(bundleHashes.sort().join()),
    EVERYDAY_COMMANDS: JSON.stringify(EVERYDAY_COMMANDS),
  },
  format: "cjs",
  entryPoints: ["src/cli/launcher.ts"],
  outfile: "dist/checkpoint.cjs",
  banner: { js: "#!/usr/bin/env node" },
});
const worker = await build({
  ...commonJs,
  entryPoints: ["src/inputs/parallel/worker.ts"],
  outfile: "dist/hash-worker.cjs",
});
const library = await build({
  ...common,
  format: "esm",
  packages: "external",
  entryPoints: ["src/index.ts"],
  outfile: "dist/index.js",
});

for (const result of [...bundles, launcher, worker, library]) {
  const mode = result === launcher ? 0o755 : 0o644;
  for (const { path, contents, text } of result.outputFiles) {
    install(path, bundles.includes(result) ? asAscii(text) : contents, mode);
  }
}
const bundledFiles = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
install(
  join(root, "dist/THIRD-PARTY-LICENSES.txt"),
  Buffer.from(licenceNotices(root, bundledFiles)),
);

// tsc takes longer than all the rest, so it runs only when its sources have changed.
const stampFile = join(root, "dist/types/.sources");
const stamp = Buffer.from(sourcesHash(root));
if (!existsSync(stampFile) || !readFileSync(stampFile).equals(stamp)) {
  for (const [path, contents] of publicDeclarations(root)) {
    install(join(root, "dist/types", path), contents);
  }
  install(stampFile, stamp);
}
