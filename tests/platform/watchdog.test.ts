import { once } from "node:events";
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { temporaryFolder } from "../support/project.ts";
import { buildScript, isRunning, startScript } from "./rig.ts";

const FAMILY = `trap '' TERM HUP; sleep 60 & echo $$ $!; wait`;

async function expectNoSurvivors(code) {
  const temp = temporaryFolder();
  const script = buildScript(`process.env.TMPDIR = ${JSON.stringify(temp)}; ${code}`);
  const runner = startScript(script, FAMILY);
  const pids = String(await once(runner.stdout, "data"))
    .trim()
    .split(" ");
  expect(pids.map(isRunning)).toEqual([true, true]);

  runner.kill("SIGKILL");
  await expect.poll(() => pids.filter(isRunning), { timeout: 5000 }).toEqual([]);
  await expect.poll(() => readdirSync(temp), { timeout: 5000 }).toEqual([]);
}

test.runIf(process.platform === "linux")(
  "the group is killed even if the runner dies before naming it to the watchdog",
  async () => {
    await expectNoSurvivors(`
    import { spawn } from "node:child_process";
    import { Socket } from "node:net";
    import { startWatchdog } from "./platform/watchdog.ts";
    startWatchdog().openFifo().then(({ readFd, writeFd }) => {
      spawn("sh", ["-c", process.argv[2]], { detached: true, stdio: ["ignore", writeFd, writeFd] });
      new Socket({ fd: readFd, writable: false }).pipe(process.stdout);
    });
  `);
  },
);
