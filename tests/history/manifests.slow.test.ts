import { readdirSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { latestRun, teamWithoutGit } from "../sharing/team.ts";

const FILES = Object.fromEntries(Array.from({ length: 300 }, (_, at) => [`src/${at}`, ""]));
const tasks = { a: ["true"], b: ["true"], c: ["true"] };

const manifestOf = (p, task) => latestRun(p, `evidence/runs/${task}`).manifest;
const copiesIn = (p) =>
  new Set(Object.keys(tasks).map((task) => statSync(p.path(manifestOf(p, task))).ino)).size;

test("tasks over the same files keep one manifest, run or pulled, and never a damaged one", async () => {
  const { author, clone } = teamWithoutGit({ tasks, keepRuns: 1 });
  const other = clone("other");
  for (const p of [author, other]) p.writeAll(FILES);
  await author.ok("run", "--jobs", "3");
  await other.ok("pull", "--from", author.root);
  expect([copiesIn(author), copiesIn(other)]).toEqual([1, 1]);
  await other.ok("verify");

  author.write(manifestOf(author, "a"), "damaged");
  expect(await author.verdict("b")).toBe("unverified record-altered");
  await author.ok("run");
  expect(copiesIn(author)).toBe(1);

  author.write("a.txt", "changed");
  await author.ok("run");
  expect(readdirSync(author.path("evidence/.local/manifests"))).toHaveLength(1);
});
