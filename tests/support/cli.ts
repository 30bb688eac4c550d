import { spawn, spawnSync } from "node:child_process";
import { tmpdir, userInfo } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = join(REPOSITORY, "dist", "checkpoint.cjs");

/** The argv that starts the program under test: dist/, or the single executable that is named. */
export const PROGRAM = process.env.CHECKPOINT_EXECUTABLE
  ? [resolve(process.env.CHECKPOINT_EXECUTABLE)]
  : [process.execPath, CLI];

/** The same as one file, for a shell or a link. dist/ finds `node` on PATH. */
export const PROGRAM_FILE = PROGRAM.at(-1);

/** Nothing of the developer's own settings, or of the CI system, reaches a test. */
export function cleanEnvironment(home) {
  return {
    PATH: [...new Set([process.execPath, PROGRAM[0]].map(dirname)), process.env.PATH].join(
      process.platform === "win32" ? ";" : ":",
    ),
    SystemRoot: process.env.SystemRoot,
    PATHEXT: process.env.PATHEXT,
    TMPDIR: process.env.TMPDIR,
    HOME: home,
    USERPROFILE: home,
    XDG_CACHE_HOME: join(tmpdir(), `checkpoint-tests-cache-${userInfo().uid}`),
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_AUTHOR_NAME: "Test",
    GIT_AUTHOR_EMAIL: "test@example.com",
    GIT_COMMITTER_NAME: "Test",
    GIT_COMMITTER_EMAIL: "test@example.com",
  };
}

/** Whether the command fails here, as when its program is not installed. */
export function lacks(...argv) {
  return spawnSync(argv[0], argv.slice(1)).status !== 0;
}

/** Starts a program. It is killed with the test, if it is still there. */
export function start(argv, { input, ...options }) {
  const child = spawn(argv[0], argv.slice(1), options);
  const chunks = { stdout: [], stderr: [] };
  const textOf = (name) => Buffer.concat(chunks[name]).toString();
  for (const name of ["stdout", "stderr"])
    child[name]?.on("data", (chunk) => chunks[name].push(chunk));
  child.stdin?.on("error", () => {}).end(input);
  onTestFinished(() => void (child.pid && child.kill("SIGKILL")));

  const done = new Promise((resolve, reject) => {
    child.on("error", reject);
    child.on("close", (code, signal) =>
      resolve({
        code,
        signal,
        stdout: textOf("stdout"),
        stderr: textOf("stderr"),
        bytes: Buffer.concat(chunks.stdout),
        get json() {
          return JSON.parse(textOf("stdout"));
        },
        get lastLine() {
          return textOf("stdout").trimEnd().split("\n").at(-1);
        },
      }),
    );
  });

  /** Resolves once the program has printed `text`, on either stream. */
  const printed = (text) =>
    new Promise((resolve, reject) => {
      const look = () => (textOf("stdout") + textOf("stderr")).includes(text) && resolve();
      for (const name of ["stdout", "stderr"]) child[name]?.on("data", look);
      child.on("close", () => reject(new Error(`It ended without printing "${text}".`)));
      look();
    });

  return { child, done, printed, kill: (signal) => child.pid && child.kill(signal) };
}
