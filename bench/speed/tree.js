import { execFileSync } from "node:child_process";
import { createCipheriv, createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const FILE_BYTES = 4096;
const FILES_A_FOLDER = 50;
const FOLDERS_A_PACKAGE = 20;

export function sourcePath(index) {
  const folder = Math.floor(index / FILES_A_FOLDER);
  return `src/package-${Math.floor(folder / FOLDERS_A_PACKAGE)}/module-${folder}/file-${index}.ts`;
}

export function write(root, path, contents) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(
    join(root, path),
    typeof contents === "string" ? contents : JSON.stringify(contents),
  );
}

/** A committed repository of `count` text files, the same for the same seed. */
export function generateTree(root, count, seed) {
  const key = createHash("sha256").update(String(seed)).digest();
  const noise = createCipheriv("aes-256-ctr", key, Buffer.alloc(16));
  const zeros = Buffer.alloc((FILE_BYTES / 4) * 3);
  for (let index = 0; index < count; index++) {
    write(root, sourcePath(index), noise.update(zeros).toString("base64"));
  }
  write(root, ".gitignore", "node_modules\n.turbo\nstate.json\nevidence\n");
}

export function commitAll(root) {
  const settings = [
    "user.name=Bench",
    "user.email=bench@example.com",
    "gc.auto=0",
    "core.compression=0",
  ];
  const git = (...args) =>
    execFileSync("git", [...settings.flatMap((setting) => ["-c", setting]), ...args], {
      cwd: root,
    });
  git("init", "-q");
  git("add", "-A");
  git("commit", "-q", "--no-verify", "-m", "Tree");
}
