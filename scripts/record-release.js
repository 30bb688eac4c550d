// Keeps what this version stores, so that tests can hold every later one to it. Run it after a
// build, once for each release. An existing snapshot is never replaced.
import { execFileSync, spawnSync } from "node:child_process";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const cli = fileURLToPath(new URL("../dist/checkpoint.cjs", import.meta.url));
const { version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
const home = mkdtempSync(join(tmpdir(), "release-"));
const cwd = join(home, "project");
const env = { PATH: process.env.PATH, HOME: home, MODE: "strict", PIN: "made-up-value" };

const run = (program, ...args) => execFileSync(program, args, { cwd, env, stdio: "pipe" });
const checkpoint = (...args) => spawnSync(process.execPath, [cli, ...args], { cwd, env });
function write(path, text, mode) {
  mkdirSync(dirname(join(cwd, path)), { recursive: true });
  writeFileSync(join(cwd, path), text, { mode });
}

// Every key that goes into a fingerprint is used.
const registry = {
  tasks: {
    build: {
      argv: ["sh", "-c", "mkdir -p out; cp src/a.txt out/"],
      files: ["src"],
      outputs: ["out"],
    },
    "test:unit": {
      argv: ["sh", "test.sh"],
      cwd: "src",
      files: ["src/**", "!**/*.orig"],
      optionalFiles: [".env"],
      allowRewrite: ["src/a.txt"],
      normalizeEol: true,
      env: ["MODE", "PIN", "UNSET"],
      setEnv: { LEVEL: "2" },
      tools: ["./tool"],
      needs: ["build"],
      expect: { output: "ok 1", forbid: "panic", tap: true, maxSkipped: 0 },
    },
    회귀: { argv: ["sh", "-c", "exit 7"], required: false },
  },
  profiles: { quick: ["build"] },
  exclude: ["out"],
  secrets: ["PIN"],
};

try {
  write("checks/registry.json", JSON.stringify(registry, null, 2));
  write(".gitignore", "/state.json\n/evidence/\n");
  write("src/a.txt", "one\r\n");
  write("src/test.sh", "echo 1..1; echo ok 1\n");
  write("src/tool", "#!/bin/sh\n", 0o755);
  run("git", "init", "-q", "-b", "main");
  run("git", "init", "-q", "--bare", "../remote.git");
  run("git", "remote", "add", "origin", "../remote.git");
  run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", "../key");

  checkpoint("add", "lint", "--files", "src", "--", "true");
  checkpoint("disable", "lint", "--guide");
  checkpoint("run", "--all", "--sign", "../key");
  checkpoint("run", "unknown");
  checkpoint("note", "Only the regression is left.");
  checkpoint("push");
  run(
    "git",
    "-C",
    "../remote.git",
    "bundle",
    "create",
    "../evidence.bundle",
    "refs/checkpoint/evidence",
  );

  const paths = readdirSync(cwd, { recursive: true })
    .filter(
      (path) => !/^(\.git|evidence\/\.local)\//.test(path) && statSync(join(cwd, path)).isFile(),
    )
    .sort();
  const snapshot = {
    env: { MODE: env.MODE, PIN: env.PIN },
    executables: ["src/tool"],
    signers: `release@example.com ${readFileSync(join(home, "key.pub"), "utf8")}`,
    evidenceBundle: readFileSync(join(home, "evidence.bundle"), "base64"),
    files: Object.fromEntries(paths.map((path) => [path, readFileSync(join(cwd, path), "utf8")])),
  };
  const target = new URL(`../tests/compatibility/releases/${version}.json`, import.meta.url);
  writeFileSync(target, `${JSON.stringify(snapshot, null, 2)}\n`, { flag: "wx" });
} finally {
  rmSync(home, { recursive: true, force: true });
}
