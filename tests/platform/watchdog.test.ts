import { once } from "node:events";
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { buildScript, isRunning, startScript, temporaryFolder } from "./rig.ts";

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

test("nothing of the group survives SIGKILL of the runner", async () => {
  await expectNoSurvivors(`
    import { runChild } from "./capture/child.ts";
    const { signal } = new AbortController();
    runChild({ argv: ["sh", "-c", process.argv[2]], cwd: "/", env: process.env,
               stop: signal, kill: signal, onOutput: (chunk) => void process.stdout.write(chunk) });
  `);
});

test.runIf(process.platform === "linux")(
  "nor if the watchdog was yet to be told of it",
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
