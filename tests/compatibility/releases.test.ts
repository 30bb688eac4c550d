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

describe.each(readdirSync(RELEASES))("what %s stored", (name) => {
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

  test("in the evidence ref can be pulled", async () => {
    const p = restore(snapshot);
    p.remove("state.json");
    p.remove("evidence");
    p.write("../evidence.bundle", Buffer.from(snapshot.evidenceBundle, "base64"));
    p.git("clone", "-q", "--mirror", "../evidence.bundle", "../remote.git");
    p.git("remote", "add", "origin", "../remote.git");

    await p.ok("pull");

    expect(await p.verdicts()).toEqual(VERDICTS);
  });
});
