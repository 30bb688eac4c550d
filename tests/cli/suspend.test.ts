import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { PROGRAM, start } from "../support/cli.ts";
import { project } from "../support/project.ts";
import { PUPPET, puppets } from "../support/puppet.ts";

const TIMEOUT_MS = 3000;
const stateOf = (pid) => /State:\s(.)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1];

test.skipIf(process.platform !== "linux")(
  "Ctrl-Z suspends the check too, and its timeout does not count the pause",
  async () => {
    const p = project({
      tasks: { t: { argv: PUPPET, timeout: `${TIMEOUT_MS}ms` } },
      files: { a: "" },
    });
    const checks = await puppets(p);
    // Only a job of a shell with job control can be suspended. `sleep` keeps that shell alive.
    const script = 'set -m; "$@" & sleep 60 & trap "kill $!" EXIT; wait $!';
    const shell = start(["bash", "-c", script, "-", ...PROGRAM, "run"], {
      cwd: p.root,
      env: p.env,
    });
    const check = await checks.next();
    const runner = p.record("t").owner.pid;
    expect(runner).toBeGreaterThan(1);

    process.kill(runner, "SIGTSTP");
    await expect.poll(() => stateOf(runner) + stateOf(check.pid)).toBe("TT");
    await sleep(TIMEOUT_MS);
    process.kill(runner, "SIGCONT");
    await check.print("resumed");
    check.exit(0);

    await shell.printed("VERIFIED");
    shell.kill("SIGTERM");
    expect(p.record("t").status).toBe("passed");
  },
);
