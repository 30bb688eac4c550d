import { expect, test } from "vitest";
import { clockAhead, DAY, MINUTE, YEAR } from "../support/clock.ts";
import { PUPPET, puppets } from "../support/puppet.ts";
import { FAILING, FICKLE, latestRun, problemsOf, remake, team, teamWithoutGit } from "./team.ts";

const fast = (ms, env) => ({ env: { ...clockAhead(ms), ...env } });

test.each([2 * MINUTE, -2 * MINUTE, YEAR])(
  "a failure stands until a pass has seen it, with a clock %d ms ahead",
  async (ms) => {
    const { author, clone } = teamWithoutGit({ tasks: { t: FICKLE } });
    const other = clone("other");
    await other.ok("run", fast(ms));
    await author.cli("run", FAILING);

    await author.ok("pull", "--from", other.root);
    expect(await author.verdict("t")).toBe("failed exit-code");

    await other.ok("pull", "--from", author.root, fast(ms));
    await other.ok("run", fast(ms));
    await author.ok("pull", "--from", other.root);
    expect(await author.verdict("t")).toBe("passed");
  },
);

test("one run under a wrong date spoils no later run, here or in a fresh clone", async () => {
  const { author, clone } = team({ tasks: { t: { argv: FICKLE, maxAge: "1d" } } });
  const [second, fresh] = [clone("second"), clone("fresh")];
  await second.ok("run");
  await second.ok("push");
  await author.ok("run", fast(YEAR));
  await author.ok("push");

  expect(problemsOf(await fresh.ok("pull", "--json"))).toEqual([]);
  expect((await fresh.status("t")).run.runId).toBe(second.record("t").runId);
  await fresh.ok("verify");

  await fresh.cli("run", "t", FAILING);
  expect(await fresh.verdict("t")).toBe("failed exit-code");
});

test("an interruption overrules only the passes that were there before it", async () => {
  const { author, clone } = teamWithoutGit({ tasks: { t: PUPPET } });
  const checks = await puppets(author);
  const other = clone("other");
  const passOnOther = async () => {
    const running = other.start("run", "t", fast(-YEAR));
    (await checks.next()).exit(0);
    await running.done;
    await author.ok("pull", "--from", other.root);
  };
  await passOnOther();
  const stopped = author.start("run", "t");
  await checks.next();
  stopped.kill("SIGINT");
  await stopped.done;
  expect(await author.verdict("t")).toBe("unverified interrupted");

  await passOnOther();
  expect(await author.verdict("t")).toBe("passed");
});

test("a pass without `seen` lifts only a failure without it that it was kept with", async () => {
  const names = ["together", "apart", "mixed", "ahead"];
  const { author, clone } = teamWithoutGit({
    tasks: Object.fromEntries(names.map((name) => [name, FICKLE])),
  });
  const [failing, passing] = [clone("failing"), clone("passing")];
  const asReleased = (place, task, changes) =>
    remake(place, latestRun(place, `evidence/runs/${task}`), { seen: undefined, ...changes });
  await failing.cli("run", "apart", "mixed", "ahead", FAILING);
  await passing.cli("run", "together", FAILING);
  asReleased(passing, "together");
  await passing.ok("run");
  for (const task of ["apart", "ahead"]) asReleased(failing, task);
  for (const task of ["together", "apart", "mixed"]) asReleased(passing, task);
  asReleased(passing, "ahead", { runId: `${Date.now() + YEAR}-0123abcd` });

  const pulled = await author.ok("pull", "--from", failing.root, "--from", passing.root, "--json");

  expect(problemsOf(pulled)).toEqual(["ahead dated-ahead"]);
  const failed = "failed exit-code";
  const verdicts = { together: "passed", apart: failed, mixed: failed, ahead: failed };
  expect(await author.verdicts()).toEqual(verdicts);

  // The same where the pass was there first.
  passing.remove("state.json");
  await passing.ok("pull", "--from", failing.root);
  await passing.ok("repair");
  expect(await passing.verdict("apart")).toBe(failed);
});

test.each([YEAR, -YEAR, 29 * DAY])(
  "days of pushes from a clock %d ms ahead expire nothing, nor do the right ones after them",
  async (ms) => {
    const { author, filesOnRef } = team({ tasks: { t: FICKLE } });
    await author.ok("run");
    await author.ok("push");
    const records = () => filesOnRef().filter((path) => path.endsWith(".json"));
    const before = records();

    author.write("a.txt", "b\n");
    await author.ok("note", "Pushed again each day");
    for (const ahead of [ms, ms + 2 * DAY, ms + 3 * DAY, 0, 2 * DAY])
      await author.ok("push", fast(ahead));

    expect(records()).toEqual(expect.arrayContaining(before));
  },
);

test("what a slow clock has pushed outlives the next push of a right one", async () => {
  const { author } = team({ tasks: { t: FICKLE } });
  await author.ok("note", "Begun");
  await author.ok("push");
  await author.ok("run", fast(-YEAR));
  await author.ok("push", fast(-YEAR));
  author.write("a.txt", "b\n");
  expect((await author.ok("push", "--json")).json.expired).toBe(0);
});

test("a note that a push replaces unseen is still there for others", async () => {
  const { author, clone } = team({ tasks: {} });
  const other = clone("other");
  await other.ok("note", "from a slow clock", fast(-DAY));
  await other.ok("push");
  await author.ok("note", "mine");
  await author.ok("push");

  const [{ path }] = (await author.ok("pull", "--json")).json.noteConflicts;
  expect(author.read(path)).toContain("from a slow clock");
  expect((await author.ok("note", "--json")).json.note.text).toBe("mine");
});

test("of two notes that never saw each other, neither is lost, and no future date wins", async () => {
  const { author, clone } = team({ tasks: {} });
  const other = clone("other");
  const noteOf = async (p) => (await p.ok("note", "--json")).json.note.text;
  await author.ok("note", "old words", fast(YEAR));
  await author.ok("push", fast(YEAR));
  await other.ok("note", "newer words");

  const [kept] = /evidence\S+$/m.exec((await other.ok("pull")).stdout);
  expect(other.read(kept)).toContain("old words");
  expect(await noteOf(other)).toBe("newer words");
  expect((await other.ok("pull", "--json")).json.noteConflicts).toEqual([]);

  // This one has seen both, so even a slow clock replaces them.
  await other.ok("note", "settled", fast(-YEAR));
  await other.ok("push");
  expect((await author.ok("pull", "--json")).json).toMatchObject({ noteConflicts: [] });
  expect(await noteOf(author)).toBe("settled");
});

test("a note that stays behind is named, and the advice gets it there", async () => {
  const { author, clone } = team({ tasks: {} });
  const other = clone("other");
  await other.ok("note", "mine");
  await author.ok("note", "theirs");
  await author.ok("push");

  expect((await other.ok("push")).stdout).toContain("pull and write yours again");
  const [{ path }] = (await other.ok("pull", "--json")).json.noteConflicts;
  await other.ok("note", JSON.parse(other.read(path)).text);
  expect((await other.ok("push", "--json")).json.notes).toEqual(["main"]);
});
