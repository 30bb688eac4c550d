import { expect, test } from "vitest";
import { project } from "../support/project.ts";

// Each test follows one of `init`'s warnings, after which it must be gone.

function found(files) {
  const p = project({ files, git: true });
  for (const program of ["npm", "cargo"]) p.write(`../bin/${program}`, "#!/bin/sh\n", 0o755);
  p.env.PATH = `${p.home}/bin:${p.env.PATH}`;
  return p;
}

const warningsOf = async (p, ...flags) =>
  (await p.ok("init", "--json", ...flags)).json.warnings.join("\n");
const manifest = (name, more) =>
  JSON.stringify({ name, scripts: { test: "node --test" }, ...more });

test("a task that lacks `rebuild` gets it", async () => {
  const p = found({
    "Cargo.toml": '[package]\nname = "a"\n',
    "src/lib.rs": "#[test]\nfn a() {}\n",
  });
  await p.ok("init");
  p.editRegistry(({ tasks }) => delete tasks.test.rebuild);

  const [, task, pair] = /^(\S+) could test an old build\. Add to it: (.*)/m.exec(
    await warningsOf(p),
  );
  p.editRegistry(({ tasks }) => Object.assign(tasks[task], JSON.parse(`{${pair}}`)));

  expect(await warningsOf(p)).not.toContain("old build");
});

test("workspace packages get their own checks, and later the folder of a new dependency", async () => {
  const p = found({
    "package.json": JSON.stringify({ workspaces: ["packages/*"], scripts: { lint: "eslint ." } }),
    "packages/app/package.json": manifest("app"),
    "packages/lib/package.json": manifest("lib"),
  });
  const [, flag] = /run: checkpoint init (\S+)/.exec(await warningsOf(p));
  expect(await warningsOf(p, flag)).not.toContain(flag);

  p.write("packages/app/package.json", manifest("app", { dependencies: { lib: "*" } }));
  const uncovered = /^(\S+) depends on (\S+), which its "(\w+)" do not cover/m;
  const [, task, folder, key] = uncovered.exec(await warningsOf(p, flag));
  p.editRegistry(({ tasks }) => tasks[task][key].push(folder));

  expect(await warningsOf(p, flag)).not.toMatch(uncovered);
  const { inputs } = (await p.cli("inspect", task, "--files", "--json")).json;
  expect(inputs.flatMap(({ files }) => files)).toContain("packages/lib/package.json");
});

test("in a folder without checks, it points to the top of the repository", async () => {
  const p = found({ "package.json": manifest("app"), "docs/index.md": "" });
  const cwd = p.path("docs");
  const [, advice] = /Run: checkpoint (.*)/.exec((await p.cli("init", { cwd })).stderr);

  await p.ok(...advice.split(" "), { cwd });

  expect(Object.keys(await p.verdicts({ cwd }))).toEqual(["test"]);
});
