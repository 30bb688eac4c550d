import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";

const RELATIVE_IMPORT = /(?:from |import\()"(\.[^"]*)\.ts"/g;
const CONFIG = "scripts/tsconfig.types.json";

/** Changes with anything that the declarations can rest on. The library imports nothing of cli/. */
export function sourcesHash(root) {
  const sources = readdirSync(join(root, "src"), { recursive: true })
    .map((path) => `src/${path.replaceAll("\\", "/")}`)
    .filter((path) => path.endsWith(".ts") && !path.startsWith("src/cli/"));
  const settings = [CONFIG, "tsconfig.json", "package-lock.json", "scripts/declarations.js"];
  const hash = createHash("sha256");
  for (const path of [...settings, ...sources.sort()]) {
    hash.update(`${path}\0`).update(readFileSync(join(root, path)));
  }
  return hash.digest("hex");
}

/** The library's declaration files by path. tsc writes one for every module; few are referred to. */
export function publicDeclarations(root) {
  const folder = mkdtempSync(join(tmpdir(), "checkpoint-types-"));
  try {
    const tsc = join(root, "node_modules/typescript/bin/tsc");
    // Checking doubles the time, and is the job of `npm run typecheck`.
    const args = [tsc, "-p", join(root, CONFIG), "--noCheck", "--outDir", folder];
    execFileSync(process.execPath, args, { stdio: "inherit" });

    const files = new Map();
    const take = (path) => {
      if (files.has(path)) return;
      files.set(path, readFileSync(join(folder, path)));
      for (const [, target] of files.get(path).toString().matchAll(RELATIVE_IMPORT)) {
        take(posix.join(posix.dirname(path), `${target}.d.ts`));
      }
    };
    take("index.d.ts");
    return files;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
