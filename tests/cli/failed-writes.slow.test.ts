import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { lacks, PROGRAM, start } from "../support/cli.ts";
import { project } from "../support/project.ts";

const tasks = { t: { argv: ["seq", "5000"], files: ["a"] } };
const files = { a: "" };

/** Runs a script in which `"$@"` is checkpoint. */
function inShell(p, script, before = []) {
  const argv = [...before, "sh", "-c", script, "sh", ...PROGRAM];
  return start(argv, { cwd: p.root, env: p.env }).done;
}

test.skipIf(!existsSync("/dev/full"))("output that is lost fails the command", async () => {
  const p = project({ tasks, files });

  for (const command of ["run", "log t", "verify --json", "--help"]) {
    expect(await inShell(p, `"$@" ${command} >/dev/full`), command).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/^error: The output is incomplete: the disk is full\..*\n$/),
    });
  }
  expect(await p.verdict("t")).toBe("passed");
  expect((await inShell(p, '"$@" run t --json 2>/dev/full')).code).toBe(2);
});

test("a write that is cut short is a failure, and a reader that leaves is none", async () => {
  const p = project({ tasks, files });
  await p.ok("run", "--quiet");

  const cut = await inShell(p, 'ulimit -f 1; "$@" report --format html >../report.html');
  const left = await inShell(p, '{ "$@" log t; echo "exit $?" >&2; } | true');

  expect(cut).toMatchObject({ code: 2, stderr: expect.stringContaining("ulimit -f") });
  expect(left.stderr).toBe("exit 0\n");
});

describe.skipIf(lacks("unshare", "-rm", "true"))("on a disk of its own", () => {
  const FILL = "cat /dev/zero >../disk/filler 2>/dev/null";
  const READ_ONLY = "mount -o remount,ro ../disk";

  /** Copies `what` to a small disk that only this script sees, spoils the disk, and goes on. */
  function onDisk(p, what, spoil, script) {
    mkdirSync(join(p.root, "../disk"), { recursive: true });
    const mount = `mount -t tmpfs -o size=2m disk ../disk && cp -a ${what} ../disk/copy || exit 99`;
    return inShell(p, `${mount}; ${spoil}; ${script}`, ["unshare", "-rm"]);
  }

  async function withRemote() {
    const p = project({ tasks, files, git: true });
    p.git("init", "-q", "--bare", "../remote.git");
    p.git("remote", "add", "origin", join(p.root, "../remote.git"));
    await p.ok("run", "--quiet");
    return p;
  }

  test.each([
    [FILL, "the disk is full"],
    [READ_ONLY, "the file system is read-only"],
  ])("every command that writes names the cause: %s", async (spoil, cause) => {
    const p = await withRemote();
    p.git("clone", "-q", ".", "../clone");
    p.git("-C", "../clone", "remote", "set-url", "origin", join(p.root, "../remote.git"));
    const each = (commands) =>
      commands.map((command) => `"$@" -C ../disk/copy ${command} >/dev/null; echo $?`).join("; ");
    const writers = ["run t", "note x", "add u -- true", "report -o new/r.md", "push"];

    const here = await onDisk(p, ".", spoil, each(writers));
    await p.ok("push");
    const there = await onDisk(p, "../clone", spoil, each(["pull"]));

    expect(here.stdout + there.stdout).toBe("2\n".repeat(writers.length + 1));
    for (const line of (here.stderr + there.stderr).trimEnd().split("\n")) {
      expect(line).toContain(cause);
      expect(line).not.toContain("remote");
    }
  });

  test("a remote's full disk is said to be the remote's", async () => {
    const p = await withRemote();

    const { code, stderr } = await onDisk(p, "../remote.git", FILL, '"$@" push ../disk/copy');

    expect([code, stderr]).toEqual([
      2,
      expect.stringContaining("On the remote, the disk is full."),
    ]);
  });
});
