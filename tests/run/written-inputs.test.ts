import { expect, test } from "vitest";
import { project, sh } from "../support/project.ts";

/** Runs the task, and makes every edit to the registry that it is told to, until it passes. */
async function followUntilPassed(p) {
  for (let round = 0; round < 4; round++) {
    const { json } = await p.cli("run", "--json");
    if (json.ok) return json;
    const hints = json.tasks[0].reasons.map(({ hint }) => hint).join(" ");
    p.editRegistry(({ tasks: { t } }) => {
      for (const [, key, list] of hints.matchAll(/"(\w+)": (\[.*?"\])/g)) {
        t[key] = [...(t[key] ?? []), ...JSON.parse(list)];
      }
    });
  }
  throw new Error("The advice led to no pass.");
}

const FIX = 'sed "s/  / /" $0 > ../fixed; cmp -s ../fixed $0 || cat ../fixed > $0';

test.each([
  ["a linter that fixes a tracked source", { git: true }, [...sh(FIX), "src/a.ts"]],
  ["the same without git", { git: false }, [...sh(FIX), "src/a.ts"]],
  ["a formatter that always writes", { git: true }, sh('echo "x y" > src/a.ts')],
  [
    "a compiler that writes beside the sources",
    { git: true },
    sh("for n in a b c d; do echo $$ > src/$n.js; done"),
  ],
  [
    "a generator that writes files of the sources' own kind",
    { git: false },
    sh("for n in b c '{d,e}' '!f'; do echo $$ > src/$n.ts; done"),
  ],
])("the advice on %s ends in a pass that still rests on the source", async (_, options, argv) => {
  const p = project({ ...options, files: { "src/a.ts": "x  y\n" }, tasks: { t: { argv } } });

  expect((await followUntilPassed(p)).findings).toEqual([]);

  p.write("src/a.ts", "broken");
  expect(await p.verdict("t")).toBe("pending inputs-changed");
});

test("what an earlier run created is still offered as an output", async () => {
  const p = project({ files: { a: "" }, tasks: { t: { argv: sh("echo $$ > built") } } });
  await p.cli("run");

  await followUntilPassed(p);

  expect(JSON.parse(p.read("checks/registry.json")).tasks.t.outputs).toEqual(["built"]);
});
