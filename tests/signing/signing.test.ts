import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sealed } from "../../src/store/record.ts";
import { verdicts } from "../gate/outcome.ts";
import { project, sh } from "../support/project.ts";

function makeKey({ home }, name) {
  const path = join(home, name);
  execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-C", "", "-f", path]);
  const publicKey = readFileSync(`${path}.pub`, "utf8").trim();
  const line = `${name}@example.com ${publicKey}\n`;
  writeFileSync(`${path}.signers`, line);
  return { path, publicKey, line, signers: `${path}.signers` };
}

/** Edits a task's record as someone would who knows how seals are made. */
function forge(shop, task, change) {
  const folder = `evidence/runs/${task}`;
  const name = readdirSync(shop.path(folder)).find((file) => file.endsWith(".json"));
  const record = shop.record(task);
  const forged = sealed({ ...record, ...change(record) });
  shop.write(`${folder}/${name}`, JSON.stringify(forged));
  shop.edit("state.json", ({ tasks }) => Object.assign(tasks, { [task]: forged }));
}

test("only passes signed by a listed key count, those of prerequisites too", async () => {
  const shop = project({
    tasks: {
      build: { argv: ["true"], required: false },
      test: { argv: ["true"], needs: ["build"] },
    },
    files: { "a.txt": "a" },
  });
  const [listed, stranger] = [makeKey(shop, "listed"), makeKey(shop, "stranger")];
  const gate = () => shop.cli("verify", "--signers", listed.signers, "--json");

  await shop.ok("run", "build");
  await shop.ok("run", "test", "--sign", listed.path);
  const halfSigned = await gate();
  expect(verdicts(halfSigned)).toEqual({ test: "pending prerequisite-not-passed" });
  expect(halfSigned.json.next).toBe("checkpoint run --sign KEY");

  // On other files, or the earlier signed pass would still count.
  shop.write("a.txt", "edited");
  await shop.ok("run", "--sign", stranger.path);
  const foreign = await gate();
  expect(verdicts(foreign)).toEqual({ test: "unverified unsigned prerequisite-not-passed" });
  expect(foreign.json.tasks[0].reasons[0].message).toMatch(/SHA256:.*does not allow/);

  await shop.ok("run", "--sign", listed.path);
  expect((await gate()).code).toBe(0);
  const again = await shop.ok("run", "--sign", listed.path, "--json");
  expect(again.json.tasks.map(({ executed }) => executed)).toEqual([false]);
});

test("a changed record, log, manifest or signature fails, even with a new seal", async () => {
  const names = ["intact", "state", "field", "log", "manifest", "borrowed"];
  const shop = project({
    tasks: Object.fromEntries(names.map((name) => [name, ["echo", name]])),
    files: { "a.txt": "a" },
  });
  const key = makeKey(shop, "key");
  await shop.ok("run", "--sign", key.path, "--jobs", "3");
  const fileOf = (task, kind) => `evidence/runs/${task}/${shop.record(task).runId}.${kind}`;

  shop.edit("state.json", ({ tasks }) => Object.assign(tasks.state, { durationMs: 1e6 }));
  forge(shop, "field", () => ({ durationMs: 1e6 }));
  shop.write("evidence/log.log", "forged");
  forge(shop, "log", () => ({ logHash: createHash("sha256").update("forged").digest("hex") }));
  shop.write(fileOf("manifest", "manifest"), "");
  shop.write(fileOf("borrowed", "sig"), shop.read(fileOf("intact", "sig")));

  expect(verdicts(await shop.cli("verify", "--signers", key.signers, "--json"))).toEqual({
    intact: "passed",
    state: "unverified record-altered",
    field: "unverified unsigned",
    log: "unverified unsigned",
    manifest: "unverified record-altered",
    borrowed: "unverified unsigned",
  });
});

test("the variable may hold the key itself, which the check never sees", async () => {
  const shop = project({
    tasks: { test: sh('test -z "$CHECKPOINT_SIGNING_KEY"') },
    files: { "a.txt": "a" },
  });
  const key = makeKey(shop, "key");
  const asStored = readFileSync(key.path, "utf8").trim().replaceAll("\n", "\r\n");
  await shop.ok("run", { env: { CHECKPOINT_SIGNING_KEY: asStored } });

  const forCommits = `dev@example.com namespaces="git" ${key.publicKey}`;
  const forRuns = `ci@example.com namespaces="checkpoint-run" ${key.publicKey}`;
  writeFileSync(key.signers, `\uFEFF# Team\r\n${forCommits}\r\n${forRuns}\r\n`);
  await shop.ok("verify", "--signers", key.signers);
  writeFileSync(key.signers, `${forCommits}\n# ${forRuns}\n`);
  expect((await shop.cli("verify", "--signers", key.signers)).code).toBe(1);
});

test("a bad key is refused before any check starts, and is not repeated", async () => {
  const shop = project({ tasks: { test: ["touch", "started"] }, files: { "not-a-key": "text" } });
  const results = await Promise.all([
    shop.cli("run", "--json", "--sign", "not-a-key"),
    shop.cli("run", "--json", { env: { CHECKPOINT_SIGNING_KEY: "made-up-secret" } }),
  ]);
  for (const { code, json, stdout } of results) {
    expect([code, json.error.code]).toEqual([2, "signing-failed"]);
    expect(stdout).not.toContain("made-up-secret");
  }
  expect([shop.has("started"), shop.has("state.json")]).toEqual([false, false]);
});

test("a run whose key vanishes meanwhile is kept, unsigned", async () => {
  const shop = project({ tasks: { test: ["rm", "../key"] }, files: { "a.txt": "a" } });
  const { code, json } = await shop.cli("run", "--json", "--sign", makeKey(shop, "key").path);
  expect([code, json.error.code]).toEqual([2, "signing-failed"]);
  expect(shop.record("test").status).toBe("passed");
});

test("with a base, a change cannot admit its own key", async () => {
  const shop = project({
    tasks: { test: { argv: ["true"], files: ["a"] } },
    files: { a: "" },
    git: true,
  });
  const [listed, own] = [makeKey(shop, "listed"), makeKey(shop, "own")];
  shop.write("signers", listed.line);
  shop.commit();
  shop.git("switch", "-qc", "work");
  await shop.ok("run", "--sign", own.path);
  const gate = (file) => shop.cli("verify", "--base", "main", "--signers", file, "--json");

  shop.remove("signers");
  symlinkSync(own.signers, shop.path("signers"));
  shop.write("new-signers", own.line);
  shop.commit();
  expect(verdicts(await gate("signers"))).toEqual({ test: "unverified unsigned" });
  expect((await gate("new-signers")).json.error.message).toContain("new-signers is not in main");
  expect((await gate(own.signers)).code).toBe(0);

  await shop.ok("run", "--sign", listed.path);
  expect((await gate("signers")).code).toBe(0);
  shop.git("switch", "-q", "main");
  shop.write("signers", "# Withdrawn\n");
  shop.commit();
  shop.git("switch", "-q", "work");
  expect(verdicts(await gate("signers"))).toEqual({ test: "unverified unsigned" });
});
