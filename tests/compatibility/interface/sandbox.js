import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/**
 * Calls `work` with a temporary git repository, which has a remote and an SSH key beside it, and in
 * which the build in `dist` can be run. It needs no test runner, since the recorder uses it too.
 */
export async function inSandbox(dist, work) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "checkpoint-release-")));
  const cwd = join(home, "project");
  const cli = join(dist, "checkpoint.cjs");
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    // So that a clean copy which is kept goes away with the rest.
    TMPDIR: join(home, "tmp"),
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_AUTHOR_NAME: "Test",
    GIT_AUTHOR_EMAIL: "test@example.com",
    GIT_COMMITTER_NAME: "Test",
    GIT_COMMITTER_EMAIL: "test@example.com",
  };
  const exec = (program, ...args) => execFileSync(program, args, { cwd, env, stdio: "pipe" });
  const checkpoint = (args, input = "") =>
    spawnSync(process.execPath, [cli, ...args], { cwd, env, input, encoding: "utf8" });
  function write(path, text, mode) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text, { mode });
  }

  try {
    mkdirSync(cwd);
    mkdirSync(env.TMPDIR);
    exec("git", "init", "-q", "-b", "main");
    exec("git", "init", "-q", "--bare", "../remote.git");
    exec("git", "remote", "add", "origin", "../remote.git");
    exec("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", "../key");
    return await work({ home, cwd, cli, env, exec, checkpoint, write });
  } finally {
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  }
}
