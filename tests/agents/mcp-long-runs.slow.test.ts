import { expect, test } from "vitest";
import { project } from "../support/project.ts";
import { PUPPET, puppets } from "../support/puppet.ts";
import { connect } from "./stand-in.ts";

const files = { a: "" };

test("a detached run outlives the server, and status waits for it for a bounded time", async () => {
  const p = project({ tasks: { "app:test": PUPPET }, files });
  const checks = await puppets(p);
  const first = await connect(p);

  const started = await first.call("run", { tasks: ["*:test"], detach: true });
  await first.client.close();

  expect(started).toMatchObject({
    isError: false,
    json: { ok: false, tasks: [{ status: "running" }] },
  });
  expect(started.json.verdict).toContain("Call status with waitSeconds");
  const { call } = await connect(p);
  expect((await call("status", { waitSeconds: 1 })).json.stillRunning).toEqual(["app:test"]);
  expect((await call("status", { waitSeconds: 60 })).isError).toBe(true);
  const waiting = call("status", { waitSeconds: 45 });
  (await checks.next()).exit(0);
  expect((await waiting).json).toMatchObject({ ok: true, stillRunning: [] });
});

test("cancel ends a run that the server itself is running, and the server lives on", async () => {
  const p = project({ tasks: { t: PUPPET }, files });
  const checks = await puppets(p);
  const { call } = await connect(p);
  const running = call("run");
  await checks.next();

  expect((await call("run", { cancel: true })).json.verdict).toContain("CANCELLED: the run of t");

  expect((await running).json.interrupted).toBe(true);
  expect((await call("status")).json.tasks[0].status).toBe("unverified");
});

test("detach is no way around the refusal of a manual task, in an older commit either", async () => {
  const p = project({ tasks: { deploy: ["true"] }, files, git: true });
  p.register({ tasks: { deploy: { argv: ["true"], manual: true } } });
  const { call } = await connect(p);

  for (const content of [{}, { rev: "HEAD" }]) {
    expect(await call("run", { tasks: ["deploy"], detach: true, ...content })).toMatchObject({
      isError: true,
      json: { detached: null, tasks: [{ refusal: { code: "manual" } }] },
    });
  }
});
