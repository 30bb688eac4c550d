import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { project } from "../support/project.ts";

// Each snapshot was written by a release, through scripts/record-release.js, and is never edited.
const RELEASES = new URL("releases/", import.meta.url);
const VERDICTS = {
  build: "passed",
  "test:unit": "passed",
  회귀: "failed exit-code",
  lint: "passed",
};

function restore({ files, env, executables, signers }) {
  const p = project({ files: { ...files, "../signers": signers } });
  for (const path of executables) chmodSync(p.path(path), 0o755);
  p.git("init", "-q", "-b", "main");
  Object.assign(p.env, env);
  return p;
}

const SNAPSHOTS = readdirSync(RELEASES).filter((name) => name.endsWith(".json"));

describe.each(SNAPSHOTS)("what %s stored", (name) => {
  const snapshot = JSON.parse(readFileSync(new URL(name, RELEASES), "utf8"));

  test("opens whole: verdicts, signatures, history, the note and the guide", async () => {
    const p = restore(snapshot);

    expect(await p.verdicts()).toEqual(VERDICTS);
    const { note } = (await p.ok("verify", "--signers", "../signers", "--json")).json;
    expect(note.text).toBe("Only the regression is left.");
    const { entries } = (await p.ok("history", "--json")).json;
    expect(entries.map(({ task, status }) => `${task} ${status}`)).toEqual([
      "unknown null",
      "lint passed",
      "회귀 failed",
      "test:unit passed",
      "build passed",
    ]);
    expect((await p.ok("guide", "--json")).json.guides).toMatchObject([
      { task: "lint", enabled: false },
    ]);
  });

  test("gives back its records, test counts, logs and guide as they were written", async () => {
    const p = restore(snapshot);
    const records = JSON.parse(snapshot.files["state.json"]).tasks;

    const { tasks } = (await p.ok("status", "--json")).json;
    expect(Object.fromEntries(tasks.map(({ name, run }) => [name, run]))).toMatchObject(records);
    for (const task of ["test:unit", "회귀"]) {
      const { runId, log } = records[task];
      expect((await p.ok("log", task, "--run", runId)).stdout).toBe(snapshot.files[log]);
    }
    await p.ok("enable", "lint", "--guide");
    const [, , guideBody] = snapshot.files["checks/lint.md"].split("---\n");
    expect((await p.ok("guide", "lint")).stdout).toContain(guideBody.trim());
  });

  test("stops passing when an input changes", async () => {
    const p = restore(snapshot);
    p.write("src/a.txt", "two\n");

    expect(await p.verdict("lint")).toBe("pending inputs-changed");
  });

  test.runIf(snapshot.initialized)("through init still passes", async () => {
    const p = project({ files: snapshot.initialized });
    p.git("init", "-q", "-b", "main");

    const { tasks } = (await p.ok("verify", "--json")).json;
    expect(tasks).toMatchObject([{ name: "test", status: "passed" }]);
  });

  test("in the evidence ref can be pulled", async () => {
    const p = restore(snapshot);
    p.remove("state.json");
    p.remove("evidence");
    p.write("../evidence.bundle", Buffer.from(snapshot.evidenceBundle, "base64"));
    p.git("clone", "-q", "--mirror", "../evidence.bundle", "../remote.git");
    p.git("remote", "add", "origin", "../remote.git");

    await p.ok("pull");

    expect(await p.verdicts()).toEqual(VERDICTS);
    const { note } = (await p.ok("verify", "--signers", "../signers", "--json")).json;
    expect(note.text).toBe("Only the regression is left.");
  });
});
