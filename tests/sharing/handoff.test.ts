import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sealed } from "../../src/store/record.ts";
import { project, sh } from "../support/project.ts";
import { FAILING, FICKLE, latestRun, team, upload } from "./team.ts";

const TASKS = {
  lint: { argv: sh("echo linted"), files: ["a.txt"] },
  build: { argv: sh("cp a.txt built.out"), files: ["a.txt"], outputs: ["built.out"] },
  "test:unit": { argv: sh("cat built.out"), files: ["a.txt"], needs: ["build"] },
  e2e: { argv: FICKLE, files: ["a.txt"] },
};

test("an author, two matrix workers and a gate agree through a remote and artifacts", async () => {
  const { author, clone } = team({ tasks: TASKS });
  await author.ok("run", "lint", "build");
  await author.ok("note", "Unit and e2e are left to CI.");
  expect((await author.ok("push")).lastLine).toBe("Pushed 2 runs and the note of main to origin.");

  const gate = clone("gate");
  expect((await gate.ok("pull")).lastLine).toBe(
    "Pulled 2 runs and the note of main from origin. Next: checkpoint status",
  );
  expect(gate.record("lint")).toEqual(author.record("lint"));
  expect(gate.read("evidence/lint.log")).toBe("linted\n");
  expect(gate.read("evidence/notes/main.json")).toContain("left to CI");
  const { stdout } = await gate.ok("status", "--matrix");
  expect(stdout).toBe('{"task":["test:unit","e2e"]}\n');

  const [first, second] = [clone("worker-0", "--depth=1"), clone("worker-1")];
  await first.ok("pull");
  // The pulled pass of `build` has built nothing here.
  expect((await first.cli("run", "test:unit")).stdout).toContain("NOT_READY");
  await first.ok("run", "test:unit", "--with-needs");
  expect((await second.cli("run", "e2e", "--with-needs", FAILING)).code).toBe(3);
  upload(first, "artifacts/evidence-1-0");
  upload(second, "artifacts/evidence-1-1");

  await gate.ok("pull", "--from", "../artifacts");
  const shut = await gate.cli("verify", "--json");
  expect(shut.code).toBe(1);
  expect(shut.json.tasks.map(({ status }) => status)).toEqual([
    "passed",
    "passed",
    "passed",
    "failed",
  ]);
  expect(gate.read("evidence/e2e.log")).toBe("result 3\n");

  await second.ok("run", "e2e");
  await Promise.all([first.ok("push"), second.ok("push")]);
  await gate.ok("pull");
  await gate.ok("verify");
  expect((await gate.ok("status", "--matrix")).stdout).toBe('{"task":[]}\n');
  expect(gate.has("built.out")).toBe(false);

  await author.ok("pull");
  await author.ok("verify");
  expect(author.git("status", "--porcelain")).toBe("?? built.out");
});

test("a gate that demands signatures believes only the keys that the base lists", async () => {
  const { author, clone, editRef } = team({ tasks: TASKS });
  const [trusted, stranger] = ["trusted", "stranger"].map((name) => {
    const key = join(author.home, name);
    execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);
    return { key, line: `${name}@example.com ${readFileSync(`${key}.pub`, "utf8")}` };
  });
  author.write("signers", trusted.line);
  author.commit();
  author.git("push", "-q");
  const [first, second, gate] = ["worker-0", "worker-1", "gate"].map((name) => clone(name));
  gate.write("signers", trusted.line + stranger.line);
  const open = async () => {
    const flags = ["--signers", "signers", "--base", "origin/main", "--json"];
    const { code, json } = await gate.cli("verify", ...flags);
    const reasons = json.tasks.flatMap((task) => task.reasons.map((r) => `${task.name} ${r.code}`));
    return [code, ...reasons];
  };

  await author.ok("run", "lint", "--sign", trusted.key);
  await first.ok("run", "test:unit", "--with-needs", "--sign", trusted.key);
  await second.ok("run", "e2e", "--sign", stranger.key);
  await Promise.all([author.ok("push"), second.ok("push")]);
  // A record that is edited and sealed again is whole, but it is not what was signed.
  editRef((ref) =>
    ref.edit(latestRun(ref, "v1/%2F/runs/lint").record, (record) =>
      Object.assign(record, sealed({ ...record, argv: ["true"] })),
    ),
  );
  upload(first, "artifacts/evidence-1-0");
  await gate.ok("pull");
  await gate.ok("pull", "--from", "../artifacts");
  expect(await open()).toEqual([1, "lint unsigned", "e2e unsigned"]);

  await author.ok("run", "lint", "e2e", "--sign", trusted.key);
  await author.ok("push");
  await gate.ok("pull");
  expect(await open()).toEqual([0]);
});

test("the matrix lists only what a worker can run", async () => {
  const author = project({
    tasks: {
      plain: ["true"],
      optional: { argv: ["true"], required: false },
      off: { argv: ["true"], enabled: false },
      deploy: { argv: ["true"], manual: true },
      smoke: { argv: ["true"], needs: ["deploy"] },
    },
    profiles: { wide: ["optional", "smoke"] },
  });

  expect((await author.ok("status", "--matrix", "--json")).json).toEqual({ task: ["plain"] });
  expect((await author.ok("status", "--matrix", "--profile", "wide")).json).toEqual({
    task: ["optional"],
  });
});
