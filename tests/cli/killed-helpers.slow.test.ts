import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { canTrace } from "../audit/support.ts";
import { project, sh, temporaryFolder } from "../support/project.ts";

/** Stands in for `program`, except that the helper which starts in place `$PLACE` does `$THEN`. */
function standIn(program) {
  const real = execFileSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).trim();
  return `#!/bin/sh
place=1
until mkdir "$STARTED/$place" 2>/dev/null; do
  [ -d "$STARTED/$place" ] || exit 1
  place=$((place + 1))
done
if [ "$place" = "$PLACE" ]; then
  : >"$STARTED/reached"
  eval "$THEN"
fi
exec "${real}" "$@"
`;
}

/** A branch with a signed pass. Its refs are packed, so that only git can name the commit. */
async function signedBranch(settings = {}) {
  const shop = project({ git: true, tasks: { test: { argv: sh("true") } }, ...settings });
  shop.git("switch", "-q", "-c", "work");
  shop.write("a.txt", "a");
  shop.commit();
  shop.git("pack-refs", "--all");
  const key = join(shop.home, "key");
  execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);
  writeFileSync(join(shop.home, "signers"), `test@example.com ${readFileSync(`${key}.pub`)}`);

  const bin = temporaryFolder();
  for (const program of ["git", "ssh-keygen"])
    writeFileSync(join(bin, program), standIn(program), { mode: 0o755 });
  await shop.ok("run", "--sign", key);
  return { shop, PATH: `${bin}:${shop.env.PATH}` };
}

/** Starts the command in a group of its own, as a terminal does. */
function startWith({ shop, PATH }, command, place, then) {
  const STARTED = mkdtempSync(join(shop.home, "started-"));
  const env = { PATH, STARTED, PLACE: String(place), THEN: then };
  const started = shop.start(...command.split(" "), { env, detached: true });
  return { ...started, isReached: () => existsSync(join(STARTED, "reached")) };
}

/** Gives nothing if the command has fewer helpers than `place`, and so ends well. */
async function pressCtrlC(branch, command, place) {
  const { child, done, isReached } = startWith(branch, command, place, "exec sleep 60");
  const isRunning = () => child.exitCode === null && child.signalCode === null;
  while (isRunning() && !isReached()) await sleep(10);
  if (child.pid > 1 && isRunning()) {
    process.kill(-child.pid, "SIGINT");
    return done;
  }
  expect(await done).toMatchObject({ code: 0, stderr: "" });
}

async function killHelper(branch, command, place) {
  const { done, isReached } = startWith(branch, command, place, "kill -s KILL $$");
  const result = await done;
  return isReached() ? result : undefined;
}

function expectQuietEnd({ shop }, { code, stderr }, place) {
  expect({ place, code, stderr }).toEqual({ place, code: 130, stderr: "" });
  expect(shop.record("test").status).not.toBe("running");
}

test.for([
  "run test --sign ../key",
  "run test --staged",
  "verify --base main --signers ../signers",
  "ci --base main --quiet",
  "audit test",
])("Ctrl-C during any git or ssh-keygen of `%s` blames neither", async (command, { skip }) => {
  skip(command.startsWith("audit") && !canTrace, "it needs Linux and a working strace");
  const branch = await signedBranch();
  let place = 1;
  for (; ; place++) {
    const result = await pressCtrlC(branch, command, place);
    if (!result) break;
    expectQuietEnd(branch, result, place);
  }
  expect(place).toBeGreaterThan(2);
});

test.each(["run test", "run --watch"])(
  "Ctrl-C while `%s` first lists the files leaves the pass standing",
  async (command) => {
    const branch = await signedBranch();
    const { runId } = branch.shop.record("test");

    expectQuietEnd(branch, await pressCtrlC(branch, command, 1), 1);

    expect(branch.shop.record("test")).toMatchObject({ runId, status: "passed" });
  },
);

test.each([
  ["exit 1", "failed exit-code"],
  ["kill -s TERM $$", "failed signal"],
  // The signal that stops the runner, as when a cancelled job has all its processes signalled.
  ["kill -s INT $$", "passed"],
])("after `%s` and then Ctrl-C, another worktree says: %s", async (ending, verdict) => {
  const tasks = { test: { argv: sh(`[ ! -e "$HOME/broken" ] || ${ending}`) } };
  const branch = await signedBranch({ tasks, shareWorktrees: true });
  const { shop } = branch;
  shop.git("worktree", "add", "-q", "--detach", "../other");
  const other = shop.at(join(shop.home, "other"));
  expect(await other.verdict("test")).toBe("passed");
  writeFileSync(join(shop.home, "broken"), "");

  // The first helper that follows the check lists the inputs again.
  for (let place = 1; shop.record("test").status !== "failed"; place++)
    expectQuietEnd(branch, await pressCtrlC(branch, "run test", place), place);

  expect(await other.verdict("test")).toBe(verdict);
});

test.each(["run test --clean --sign ../key", "verify --base main --signers ../signers"])(
  "`%s` takes no killed git or ssh-keygen for an answer",
  async (command) => {
    const branch = await signedBranch();
    const errors = new Set();
    for (let place = 1; ; place++) {
      const result = await killHelper(branch, `${command} --json`, place);
      if (!result) break;
      expect({ place, code: result.code }).toEqual({ place, code: 2 });
      errors.add(`${result.json.error.code}: ${result.json.error.message}`);
    }

    const advice = "before it had finished. Check that memory has not run out, and try again.";
    expect([...errors].sort()).toEqual([
      `git-failed: git was ended by SIGKILL ${advice}`,
      `signing-failed: ssh-keygen was ended by SIGKILL ${advice}`,
    ]);
  },
);
