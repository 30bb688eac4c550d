import { expect, test } from "vitest";
import { orderOf, plantRun } from "../store/rig.ts";
import { project, why } from "./support.ts";

const HERE = process.platform;

function passFrom(p, task, platform, changes = {}) {
  const pass = p.record(task);
  const order = orderOf(pass) + platform.length + (changes.status ? 100 : 0);
  plantRun(p, pass, { platform, imported: true, order, ...changes });
}

async function jobs(p) {
  const { include } = (await p.ok("status", "--matrix", "--by-platform")).json;
  return include.map(({ task, platform, runner }) => `${task} ${platform} ${runner}`);
}

test("verify demands a pass from each platform, and run only what this one can give", async () => {
  const p = project({
    tasks: {
      build: { argv: ["true"], platforms: [HERE, "aix", "sunos-arm64"] },
      test: { argv: ["true"], needs: ["build"] },
    },
  });
  expect((await p.ok("run")).lastLine).toBe(
    "PASSED HERE: verify still awaits build on aix and sunos-arm64 and test on aix and sunos-arm64.",
  );
  expect((await p.ok("run", "--json")).json.tasks.some((it) => it.executed)).toBe(false);
  expect((await p.cli("verify", "--json")).json).toMatchObject({
    ok: false,
    next: "checkpoint pull",
  });
  expect(await p.verdict("build")).toBe("pending platform-missing");

  passFrom(p, "build", "aix-ppc64");
  passFrom(p, "build", "sunos-x64x");
  expect(await why(p, "build")).toBe("has no pass from sunos-arm64");
  passFrom(p, "build", "sunos-arm64");
  await p.ok("verify");

  p.write("source", "edited");
  expect(await p.verdict("build")).toBe("pending inputs-changed platform-missing");
});

test("a failure on a listed platform decides, and is not flaky", async () => {
  const p = project({ tasks: { test: { argv: ["true"], platforms: [HERE, "aix"] } } });
  await p.ok("run");
  const failure = {
    status: "failed",
    result: "failed",
    exitCode: 1,
    reasons: [{ code: "exit-code", message: "exit 1" }],
  };
  passFrom(p, "test", "sunos-x64x", failure);
  expect(await p.verdict("test")).toBe("pending platform-missing");
  passFrom(p, "test", "aix-ppc64", failure);
  expect((await p.cli("verify", "--json")).json).toMatchObject({
    tasks: [{ status: "failed" }],
    findings: [],
  });
  expect(await jobs(p)).toEqual(["test aix aix"]);
});

test("a task for other platforms does not run here, and the hook lets the agent stop", async () => {
  const p = project({
    git: true,
    tasks: { there: { argv: ["false"], platforms: ["aix"] }, here: ["true"] },
  });
  expect(await jobs(p)).toEqual(["there aix aix", "here null ubuntu-latest"]);
  expect((await p.ok("status", "--matrix")).json).toEqual({ task: ["there", "here"] });
  await p.ok("run", "--all");
  const named = await p.cli("run", "there", "--json");
  expect([named.code, named.json.tasks[0].refusal.code]).toEqual([1, "other-platform"]);

  const input = JSON.stringify({ session_id: "one", cwd: p.root, stop_hook_active: false });
  await p.ok("hook", "claude", "start", { input });
  expect((await p.ok("hook", "claude", "stop", { input })).json).toEqual({
    systemMessage: expect.stringContaining("verify still awaits there on aix"),
  });
});

test("adding a platform voids no pass, dropping one is a weakening, and a misspelt one an error", async () => {
  const p = project({ git: true, tasks: { test: { argv: ["true"], platforms: [HERE, "aix"] } } });
  await p.ok("run");
  const list = (platforms) =>
    p.editRegistry(({ tasks }) => Object.assign(tasks.test, { platforms }));
  list([HERE]);
  expect((await p.cli("verify", "--base", "main", "--json")).json).toMatchObject({
    tasks: [{ status: "passed" }],
    findings: [{ code: "weakened", message: "platforms no longer has aix" }],
  });
  list(["windows"]);
  expect(await p.cli("status")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"win32"'),
  });
});
