import { execSync } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { diffAgainst } from "../../src/gate/base.ts";
import { whichAreIgnored } from "../../src/git/listing.ts";
import { loadProject } from "../../src/project/project.ts";
import { project, sh } from "../support/project.ts";
import { findings } from "./outcome.ts";

/** A project on a new branch, whose base is main. */
function branched(registry) {
  const shop = project({ ...registry, git: true });
  shop.git("switch", "-qc", "work");
  shop.gate = (...args) => shop.cli("verify", "--base", "main", "--json", ...args);
  return shop;
}

const onSource = (keys = {}) => ({ argv: ["true"], files: ["src"], ...keys });
const changedIn = ({ json }) =>
  json.base.changedFiles.map(({ change, path, coveredBy }) =>
    [change, path, ...coveredBy].join(" "),
  );

test("a command that was narrowed until it passes shuts the gate, until that is waived", async () => {
  const shop = branched({ tasks: { "test:unit": ["false"] }, files: { "a.txt": "a" } });
  shop.register({ tasks: { "test:unit": ["true"] } });
  await shop.ok("run");

  const { code, stdout, lastLine } = await shop.cli("verify", "--base", "main");
  expect(code).toBe(1);
  expect(stdout).toContain("✗ weakened (test:unit): argv changed from `false` to `true`");
  expect(stdout).toContain("--allow weakened:test:unit");
  expect(lastLine).toContain("1 finding shuts the gate");
  expect((await shop.gate("--allow", "weakened:test", "--allow", "flaky")).code).toBe(1);
  const waived = await shop.ok(
    "verify",
    "--base",
    "main",
    "--strict",
    "--allow",
    "weakened:test:unit",
  );
  expect(waived.stdout).toContain("weakened (test:unit) [waived]");
});

test("fewer tests than a run of the base are found, and without such a run it says so", async () => {
  const suite = 'n=0; for f in spec/*; do n=$((n+1)); echo "ok $n"; done; echo "1..$n"';
  const shop = branched({
    tasks: { test: { argv: sh(suite), files: ["spec", "dist"], expect: { tap: true } } },
    files: { "spec/a": "", "spec/b": "", ".gitignore": "dist\nevidence\nstate.json\n" },
  });
  shop.write("dist/app", "built for the work");
  shop.remove("spec/b");
  await shop.ok("run");
  expect((await shop.ok("verify", "--base", "main")).stdout).toContain(
    "fewer-tests: not compared for test",
  );

  shop.git("checkout", "spec/b");
  shop.write("dist/app", "built for the base");
  await shop.ok("run");
  shop.remove("spec/b");
  shop.write("dist/app", "built for the work");
  const result = await shop.gate();
  expect([result.code, ...findings(result)]).toEqual([
    1,
    "blocks fewer-tests:test",
    "warns test-removed:test",
  ]);
  expect(result.json.base.testCounts).toEqual([{ task: "test", base: 2, now: 1 }]);
});

test("every kind of change is listed with the checks that cover it", async () => {
  const shop = branched({
    tasks: {
      build: { argv: ["sh", "build.sh"], files: ["lib"], required: false },
      test: onSource({ needs: ["build"] }),
      site: { argv: ["true"], files: ["site"], required: false },
    },
    exclude: ["docs"],
    files: {
      ".gitignore": "",
      "build.sh": "",
      ...Object.fromEntries(
        ["lib/a", "src/a", "src/gone", "src/touched", "site/a", "hidden"].map((f) => [f, f]),
      ),
    },
  });
  shop.write("lib/a", "committed");
  shop.commit();
  shop.write("src/a", "staged");
  shop.git("add", "src/a");
  shop.remove("src/gone");
  shop.git("update-index", "--assume-unchanged", "hidden");
  shop.writeAll({
    "src/touched": "src/touched",
    "src/new\n.js": "",
    "build.sh": ":",
    hidden: "edited",
  });
  shop.writeAll({ "site/a": "edited", "docs/a.md": "", "checks/test.md": "A guide" });
  await shop.ok("run");
  const index = readFileSync(shop.path(".git/index"));

  const result = await shop.gate();
  expect(changedIn(result)).toEqual([
    "modified build.sh test",
    "added checks/test.md",
    "added docs/a.md",
    "modified hidden",
    "modified lib/a test",
    "modified site/a",
    "modified src/a test",
    "removed src/gone test",
    "added src/new\n.js test",
  ]);
  expect([result.code, ...findings(result)]).toEqual([
    0,
    "warns uncovered",
    "warns script-changed:build",
  ]);
  expect(result.json.findings[0].paths).toEqual(["hidden", "site/a"]);
  expect((await shop.gate("--strict")).code).toBe(1);

  const scoped = await shop.gate(
    "--scope",
    "{src,lib}/**",
    "--scope",
    "**/*.md",
    "--scope",
    "./site/",
  );
  expect(scoped.code).toBe(1);
  expect(scoped.json.findings[0]).toMatchObject({
    code: "out-of-scope",
    paths: ["build.sh", "hidden"],
  });

  const diff = await diffAgainst(loadProject(shop.root, shop.env), "main");
  expect(diff).toContain("-src/a\n");
  expect(diff).toContain("+++ b/checks/test.md\n@@ -0,0 +1 @@\n+A guide");
  expect(diff).not.toMatch(/state\.json|evidence|touched/);
  expect(readFileSync(shop.path(".git/index"))).toEqual(index);
});

test("an edited Makefile is a changed script", async () => {
  const shop = branched({
    tasks: { test: ["make", "test"] },
    files: { Makefile: "test:\n\tfalse\n" },
  });
  shop.write("Makefile", "test:\n");
  expect(findings(await shop.gate())).toEqual(["warns script-changed:test"]);
});

test("a path that git cannot speak for does not hide which others it ignores", async () => {
  const shop = branched({ files: { ".gitignore": "dist\n", "real/a": "" } });
  symlinkSync("real", shop.path("link"));
  expect([...(await whichAreIgnored(shop.root, ["link/absent", "dist", "src"]))]).toEqual(["dist"]);
});

test("--strict needs no base to shut the gate on a flaky check or a link that leads outside", async () => {
  const shop = project({ tasks: { test: ["rm", "../flag"] }, files: { "../outside": "" } });
  symlinkSync("../outside", shop.path("link"));
  await shop.cli("run");
  shop.write("../flag", "");
  await shop.ok("run");
  const result = await shop.cli("verify", "--strict", "--allow", "flaky", "--json");
  expect([result.code, ...findings(result)]).toEqual([
    1,
    "waived flaky:test",
    "blocks outside-link:test",
  ]);
});

test("what the base did after the fork is not held against the work, even during a merge", async () => {
  const shop = branched({ tasks: { test: onSource() }, files: { "src/a": "a" } });
  shop.write("src/a", "work");
  shop.commit();
  shop.git("switch", "-q", "main");
  shop.register({ tasks: { test: onSource({ argv: ["echo"] }) } });
  shop.commit();
  shop.git("switch", "-q", "work");
  expect(findings(await shop.gate())).toEqual([]);
  shop.git("merge", "--no-commit", "main");
  expect(changedIn(await shop.gate("--staged"))).toEqual(["modified src/a test"]);
});

test("a base without a registry is no finding, and a broken one cannot be compared", async () => {
  const shop = branched({ files: { "src/a": "a" } });
  shop.register({ tasks: { test: onSource() } });
  await shop.ok("run");
  const result = await shop.gate("--strict");
  expect([result.code, ...findings(result)]).toEqual([0]);

  shop.write("checks/registry.json", "{");
  shop.commit();
  shop.register({ tasks: { test: onSource() } });
  expect(findings(await shop.cli("verify", "--base", "HEAD", "--json"))).toEqual([
    "blocks weakened",
  ]);
});

test("in a subfolder, paths start at the root and the scope covers the whole repository", async () => {
  const repository = branched({
    files: {
      "app/checks/registry.json": JSON.stringify({ tasks: { test: onSource() } }),
      "app/src/a": "",
    },
  });
  repository.writeAll({ "app/src/a": "edited", "other/b": "" });
  const app = repository.at(repository.path("app"));
  const result = await app.cli("verify", "--base", "main", "--scope", "src", "--json");
  expect(changedIn(result)).toEqual(["modified src/a test"]);
  expect(result.json.findings).toMatchObject([{ code: "out-of-scope", paths: ["../other/b"] }]);
  expect((await diffAgainst(loadProject(app.root, app.env), "main")).match(/^diff .*/gm)).toEqual([
    "diff --git a/src/a b/src/a",
  ]);
});

test.each([[["--single-branch"]], [["--no-single-branch"]]])(
  "a shallow clone (%j) is refused with a fetch command that works",
  async (flags) => {
    const origin = branched({ tasks: { test: onSource() }, files: { "src/a": "a" } });
    origin.commit();
    origin.git("clone", "-q", "--depth=1", ...flags, pathToFileURL(origin.root).href, "../clone");
    const clone = origin.at(join(origin.home, "clone"));
    const refused = await clone.cli("verify", "--base", "origin/main");
    expect(refused.code).toBe(2);
    execSync(/git fetch --unshallow.*/.exec(refused.stderr)[0], {
      cwd: clone.root,
      env: clone.env,
      stdio: "pipe",
    });
    const { json } = await clone.cli("verify", "--base", "origin/main", "--json");
    expect(json.base.mergeBase).toBe(origin.git("rev-parse", "main"));
  },
);

test("bad requests exit 2, and a ref is never an option to git", async () => {
  const shop = branched({ tasks: { test: onSource() }, files: { "src/a": "a" } });
  const before = readdirSync(shop.root);
  // Git would take the tag, and the work would be compared with itself.
  shop.git("tag", "main");
  const requests = [
    [["--base=--output=planted"], "unknown-revision"],
    [["--base", "main"], "unknown-revision"],
    [["--rev=--all"], "unknown-revision"],
    [["--base", "HEAD:src"], "unknown-revision"],
    [["--scope", "src"], "usage"],
    [["--allow", "weakend"], "usage"],
    [["--staged", "--rev", "HEAD"], "usage"],
    [["--signers", "missing"], "usage"],
  ];
  for (const [args, error] of requests) {
    const { code, json } = await shop.cli("verify", "--json", ...args);
    expect([args, code, json.error?.code]).toEqual([args, 2, error]);
  }
  expect(readdirSync(shop.root)).toEqual(before);
});
