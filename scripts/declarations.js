import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";

const RELATIVE_IMPORT = /(?:from |import\()"(\.[^"]*)\.ts"/g;

/** The library's declaration files by path. tsc writes one for every module; few are referred to. */
export function publicDeclarations(root) {
  const folder = mkdtempSync(join(tmpdir(), "checkpoint-types-"));
  try {
    const tsc = join(root, "node_modules/typescript/bin/tsc");
    const args = [tsc, "-p", join(root, "scripts/tsconfig.types.json"), "--outDir", folder];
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
