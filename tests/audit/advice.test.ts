import { describe, expect, test } from "vitest";
import { project, sh } from "../support/project.ts";
import { addEntries, canTrace, SKIP_REASON } from "./support.ts";

const IGNORES = "/state.json*\n/evidence/\n/local\n/dist\n";
const entriesIn = ({ stdout }) => JSON.parse(`{${stdout.match(/^ {2}"\w+": \[.*/gm).join(",")}}`);

/** Its check builds `dist` only if the source is newer, and a first run has done so. */
async function builtOnce(keys) {
  const build = "test src/a.c -nt dist/a -o ! -e dist/a && mkdir -p dist && cp src/a.c dist/a";
  const p = project({
    files: { ".gitignore": IGNORES, "README.md": "", notes: "", "src/a.c": "good" },
    tasks: { t: { argv: sh(`${build}; grep -q good dist/a`), ...keys } },
    git: true,
  });
  await p.ok("run", "-q");
  return p;
}

async function expectSourceCounts(p) {
  await p.ok("run", "-q");
  p.write("src/a.c", "bad");
  expect(await p.verdict("t")).toBe("pending inputs-changed");
}

describe.skipIf(!canTrace)(`following advice with audit ${SKIP_REASON}`, () => {
  test("it finds the file that a clean copy lacked", async () => {
    const p = project({
      files: { ".gitignore": IGNORES, local: "good" },
      tasks: { t: { argv: ["grep", "-q", "good", "local"] } },
      git: true,
    });
    await p.ok("run", "-q");
    const [{ hint }] = (await p.cli("run", "--clean", "--json")).json.tasks[0].reasons;

    const audit = await p.cli(.../: checkpoint (.*)/.exec(hint)[1].split(" "));
    addEntries(p, { task: "t", add: entriesIn(audit) });

    await p.ok("run", "--clean", "-q");
    p.write("local", "bad");
    expect(await p.verdict("t")).toBe("pending inputs-changed");
  });

  test("a build goes in outputs, and an audit after a clean finds the source behind it", async () => {
    const p = await builtOnce({ files: ["notes"] });
    const first = await p.cli("audit", "t");
    const [, key] = /builds for itself belongs in "(\w+)"/.exec(first.stdout);
    addEntries(p, { task: "t", add: { [key]: entriesIn(first).optionalFiles } });

    expect((await p.ok("audit", "t")).stdout).toMatch(/Audit\s+after\s+a\s+clean/);
    p.remove("dist");
    addEntries(p, { task: "t", add: entriesIn(await p.cli("audit", "t")) });

    await expectSourceCounts(p);
  });

  test("an incremental build is cleaned, and then narrowed", async () => {
    const p = await builtOnce({ outputs: ["dist"] });
    const { lastLine } = await p.cli("audit", "t", "--apply");
    const [, product] = /used (\S+) from an earlier run\. Clean .* audit again/.exec(lastLine);

    p.remove(product);

    expect((await p.ok("audit", "t", "--apply")).lastLine).toMatch(/^APPLIED/);
    await expectSourceCounts(p);
  });
});
