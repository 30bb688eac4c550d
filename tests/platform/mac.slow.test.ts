import { expect, test } from "vitest";
import { project } from "../support/project.ts";
import { PUPPET, puppets } from "../support/puppet.ts";

const MINE = "11111111-AAAA-BBBB-CCCC-000000000001";
const OTHER = "22222222-AAAA-BBBB-CCCC-000000000002";

/** Has the CLI take this machine for a Mac. `ps` is the real one; the other answers are made up. */
const AS_MAC = `
const children = require("child_process");
const { host, uuid, isVirtual } = JSON.parse(process.env.MAC);
const answers = {
  "/usr/sbin/sysctl": isVirtual ? "1\\n" : "0\\n",
  "/usr/sbin/ioreg": uuid ? '  {\\n    "IOPlatformUUID" = "' + uuid + '"\\n  }\\n' : "",
};
const { spawnSync } = children;
children.spawnSync = (program, ...rest) =>
  program in answers ? { status: 0, stdout: answers[program] } : spawnSync(program, ...rest);
require("os").hostname = () => host;
Object.defineProperty(process, "platform", { value: "darwin" });
`;

async function runningOn(mac) {
  const p = project({ tasks: { test: PUPPET }, files: { "a.txt": "", "../mac.cjs": AS_MAC } });
  const checks = await puppets(p);
  p.env.NODE_OPTIONS = `--require ${p.path("../mac.cjs")}`;
  const on = (machine) => ({ env: { MAC: JSON.stringify(machine) } });
  const runner = p.start("run", on(mac));
  await checks.next();
  return {
    p,
    checks,
    on,
    kill: () => runner.kill("SIGKILL") && runner.done,
    async seenFrom(machine) {
      const { tasks, findings } = (await p.ok("status", "--json", on(machine))).json;
      return findings.some(({ code }) => code === "locked") ? "locked" : tasks[0].status;
    },
  };
}

test("a Mac knows its own run under a new host name, and never takes another Mac's lock", async () => {
  const { p, checks, on, kill, seenFrom } = await runningOn({ host: "home.local", uuid: MINE });
  const renamed = { host: "dhcp-17.office", uuid: MINE };
  expect(await seenFrom(renamed)).toBe("running");
  expect(p.read("state.json")).not.toContain(MINE);

  await kill();
  expect(await seenFrom(renamed)).toBe("unverified");
  const namesake = { host: "home.local", uuid: OTHER };
  expect(await seenFrom(namesake)).toBe("locked");
  expect((await p.cli("run", on(namesake))).code).not.toBe(0);
  expect(checks.launches).toBe(1);

  const again = p.start("run", on(renamed));
  await (await checks.next()).exit(0);
  expect((await again.done).code).toBe(0);
});

test.each([
  ["a virtual machine, whose clones share its UUID,", { uuid: MINE, isVirtual: true }, true],
  ["a lock that names no hardware, as an earlier release's,", {}, false],
])("%s goes by the host name", async (_, owner, isVirtual) => {
  const { kill, seenFrom } = await runningOn({ host: "one", ...owner });
  await kill();
  expect(await seenFrom({ host: "two", uuid: MINE, isVirtual })).toBe("locked");
  expect(await seenFrom({ host: "one", uuid: MINE, isVirtual })).toBe("unverified");
});
