// Builds build/checkpoint: a copy of the Node.js that runs this, with our bundles inside.
import { execFileSync, spawnSync } from "node:child_process";
import {
  chmodSync,
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join, resolve } from "node:path";
import { bundleCommandLine, LAUNCHER, LICENCES, root } from "./bundles.js";

/** Node.js looks for these two names in its own file. */
const RESOURCE = "NODE_SEA_BLOB";
const FUSE = "NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2";

const isMacOS = process.platform === "darwin";
const fileName = process.platform === "win32" ? "checkpoint.exe" : "checkpoint";
const target = resolve(process.argv[2] ?? join(root, "build"));

// Builds from conda-forge, Homebrew and most Linux distributions keep Node.js in shared libraries.
const { node_shared, node_shared_libuv, node_shared_openssl } = process.config.variables;
const isLinkedToLibraries = [node_shared, node_shared_libuv, node_shared_openssl].includes(true);
if (isLinkedToLibraries || !readFileSync(process.execPath).includes(FUSE)) {
  console.error(`${process.execPath} cannot stand alone. Build with a Node.js from nodejs.org.`);
  process.exit(2);
}

mkdirSync(target, { recursive: true });
const folder = mkdtempSync(join(target, ".draft-"));
try {
  const files = await bundleCommandLine({ isSingleExecutable: true });
  const draft = join(folder, fileName);
  copyFileSync(process.execPath, draft);
  chmodSync(draft, 0o755);
  // macOS kills a program whose signature does not match its bytes.
  if (isMacOS) execFileSync("codesign", ["--remove-signature", draft]);
  inject(draft, makeBlob(files));
  if (isMacOS) execFileSync("codesign", ["--sign", "-", draft]);

  const version = execFileSync(draft, ["--version"], { encoding: "utf8" }).trim();
  writeFileSync(join(target, LICENCES), files.get(LICENCES));
  renameSync(draft, join(target, fileName));
  console.log(
    `Wrote ${join(target, fileName)}: checkpoint ${version} on Node.js ${process.version}.`,
  );
} finally {
  rmSync(folder, { recursive: true, force: true });
}

/** With neither a start-up snapshot nor Node's own code cache; docs/performance.md says why. */
function makeBlob(files) {
  for (const [name, contents] of files) writeFileSync(join(folder, name), contents);
  const bundles = [...files.keys()].filter((name) => name !== LAUNCHER && name !== LICENCES);
  const settings = {
    main: LAUNCHER,
    output: "blob",
    assets: Object.fromEntries(bundles.map((name) => [name, name])),
    disableExperimentalSEAWarning: true,
  };
  writeFileSync(join(folder, "settings.json"), JSON.stringify(settings));
  runNode("--experimental-sea-config", "settings.json");
  return join(folder, settings.output);
}

function inject(executable, blob) {
  const postject = join(root, "node_modules/postject/dist/cli.js");
  const segment = isMacOS ? ["--macho-segment-name", "NODE_SEA"] : [];
  runNode(postject, executable, RESOURCE, blob, "--sentinel-fuse", FUSE, ...segment);
}

/** Quietly, unless it fails: postject warns about every section name that it does not know. */
function runNode(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: folder });
  if (status !== 0) throw new Error(`node ${args.join(" ")} failed:\n${stdout}${stderr}`);
}
