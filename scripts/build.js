// Builds dist/: the command line as bundles that need nothing installed, and the library.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { bundleCommandLine, bundleLibrary, LAUNCHER, root } from "./bundles.js";
import { publicDeclarations, sourcesHash } from "./declarations.js";

/** By rename, and only if changed: checkpoint may be running from dist/ while it checks itself. */
function install(file, contents, mode = 0o644) {
  if (existsSync(file) && readFileSync(file).equals(contents)) return;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(`${file}.new`, contents, { mode });
  renameSync(`${file}.new`, file);
}

const [commandLine, library] = await Promise.all([bundleCommandLine(), bundleLibrary()]);
for (const [name, contents] of commandLine) {
  install(join(root, "dist", name), contents, name === LAUNCHER ? 0o755 : 0o644);
}
install(join(root, "dist/index.js"), library);

// tsc takes longer than all the rest, so it runs only when its sources have changed.
const stampFile = join(root, "dist/types/.sources");
const stamp = Buffer.from(sourcesHash(root));
if (!existsSync(stampFile) || !readFileSync(stampFile).equals(stamp)) {
  for (const [path, contents] of publicDeclarations(root)) {
    install(join(root, "dist/types", path), contents);
  }
  install(stampFile, stamp);
}
