import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { Layout } from "../../src/store/layout.ts";
import { mergeNote, parseNote, readNote, writeNote } from "../../src/store/notes.ts";
import { project, sh, temporaryFolder } from "../support/project.ts";

const tasks = { t: sh("true") };
const noteOf = async (p, options = {}) => (await p.ok("status", "--json", options)).json.note?.text;
const layout = () => new Layout(temporaryFolder(), { state: "state.json", evidence: "evidence" });

test("status shows the note as a claim, and no verdict depends on it", async () => {
  const p = project({ tasks, files: { a: "" } });
  await p.ok("run");

  await p.ok("note", "-", { input: "\uFEFFGoal: refunds\r\nNOT VERIFIED: \x1b[2Jno\r\n" });

  const { stdout, lastLine } = await p.ok("status");
  expect(stdout).toContain(
    "  Note (a claim, not verified; just now)\n  │ Goal: refunds\n  │ NOT VERIFIED: \\x1b[2Jno\n",
  );
  expect(lastLine).toBe("VERIFIED: the required check holds.");

  await p.ok("note", "--clear");
  expect((await p.ok("note")).stdout).toContain("There is no note for this folder.");
});

test("each branch has its own, which a rebase and CI's detached HEAD still find", async () => {
  const p = project({ tasks, files: { a: "1" }, git: true });
  await p.ok("note", "on", "main");
  p.git("checkout", "-qb", "fix/a");
  expect(await noteOf(p)).toBeUndefined();
  await p.ok("note", "on the fix");
  expect(readdirSync(p.path("evidence/notes"))).toEqual(["fix%2Fa.json", "main.json"]);

  p.write("a", "2");
  p.commit();
  expect(() => p.git("rebase", "--exec", "false", "main")).toThrow();
  expect(p.git("branch", "--show-current")).toBe("");
  expect(await noteOf(p)).toBe("on the fix");

  p.git("rebase", "--abort");
  p.git("checkout", "-q", "--detach");
  expect(await noteOf(p)).toBeUndefined();
  expect(await noteOf(p, { env: { GITHUB_HEAD_REF: "main" } })).toBe("on main");
});

test("a secret never reaches the file, and a refused note leaves the old one", async () => {
  const p = project({ tasks, secrets: ["DOOR"], files: { a: "" } });
  await p.ok("note", "use open-sesame-123", { env: { DOOR: "open-sesame-123" } });

  for (const [args, message] of [
    [["x".repeat(4001)], "4000 is the most"],
    [[" "], "checkpoint note --clear"],
    [["text", "--clear"], "not both"],
  ]) {
    const { code, stderr } = await p.cli("note", ...args);
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  }
  expect(JSON.parse(p.read("evidence/notes/~no-branch.json")).text).toBe("use ***");
});

test("a damaged note is named, stops nothing, and is set aside rather than lost", async () => {
  const p = project({ tasks, git: true });
  p.write("evidence/notes/main.json", "<<<<<<< ours\n");

  expect((await p.ok("status")).stdout).toContain(
    "evidence/notes/main.json cannot be read: it is not valid JSON.",
  );

  await p.ok("note", "new");
  const [, setAside] = readdirSync(p.path("evidence/notes"));
  expect(p.read(`evidence/notes/${setAside}`)).toBe("<<<<<<< ours\n");
});

test("clearing wins over the note that it cleared, even one from a clock that runs ahead", async () => {
  const [here, there] = [layout(), layout()];
  const ahead = { branch: "main", text: "old", writtenAt: "2999-01-01T00:00:00.000Z" };
  await mergeNote(here, ahead);
  await mergeNote(there, ahead);

  const cleared = await writeNote(here, { branch: "main", text: null }, []);

  const merged = [await mergeNote(here, ahead), await mergeNote(there, cleared)];
  expect(merged).toEqual([{ isTaken: false }, { isTaken: true }]);
  expect(readNote(there, "main")).toEqual({ kind: "intact", note: cleared });
});

test.each([
  [{ branch: "other" }, "it belongs to another branch"],
  [{ writtenAt: "tomorrow" }, "it is not a note"],
  [{ writtenAt: "2026-13-45T00:00:00.000Z" }, "it is not a note"],
  [{ text: "x".repeat(4001) }, "it is not a note"],
])("a note from elsewhere is validated (%#)", (fault, cause) => {
  const note = { branch: "main", text: "x", writtenAt: "2026-01-01T00:00:00.000Z", ...fault };
  const parsed = parseNote(Buffer.from(JSON.stringify(note)), "main.json");
  expect(parsed).toEqual({ kind: "damaged", cause });
});
