import { utimesSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { init } from "../../src/init/init.ts";
import { project } from "../support/project.ts";
import { plan, scripts } from "./plan.ts";

const BUILD_INFO = "**/*.tsbuildinfo";
const config = (compilerOptions, rest) => JSON.stringify({ compilerOptions, ...rest });
const composite = (options) =>
  config(
    { composite: true, outDir: "dist", rootDir: "src", lib: ["es2015"], types: [], ...options },
    { include: ["src"] },
  );

async function verified(files) {
  const p = project({
    files: { ".gitignore": "node_modules\ndist\n", "src/a.ts": "export const a = 1;\n", ...files },
    git: true,
  });
  p.env.PATH = `${resolve("node_modules/.bin")}:${process.env.PATH}`;
  await p.ok("init");
  await p.ok("run");
  return p;
}

test.for([
  [undefined],
  ["node_modules/.tmp/app.tsbuildinfo"],
  ["node_modules/.cache/tsbuildinfo.json"],
  [`\${configDir}/.cache/types.json`],
])(
  "a source replaced by an older one is checked, with tsBuildInfoFile %s",
  async ([tsBuildInfoFile]) => {
    const p = await verified({
      ...scripts({ typecheck: "tsc -b" }),
      "tsconfig.json": composite({ tsBuildInfoFile }),
    });

    p.write("src/a.ts", 'export const a: number = "";\n');
    utimesSync(p.path("src/a.ts"), 1e9, 1e9);

    expect((await p.cli("run", "--json")).json.tasks[0].status).toBe("failed");
    expect(p.read("evidence/typecheck.log")).toContain("TS2322");
  },
);

test("removing the build info of another task does not outdate its build", async () => {
  const p = await verified({
    ...scripts({
      build: "tsc -p tsconfig.build.json",
      typecheck: "tsc -b",
      test: "node dist/a.js",
    }),
    "tsconfig.json": composite({ noEmit: true }),
    "tsconfig.build.json": composite({ tsBuildInfoFile: "dist/build.tsbuildinfo" }),
  });

  expect(p.has("dist/build.tsbuildinfo")).toBe(false);
  const { json } = await p.ok("run", "--json");
  expect(json.tasks.map(({ executed }) => executed)).toEqual([false, false, false]);
});

test.for([
  ["tsc -b", [BUILD_INFO]],
  ["vue-tsc --build --verbose && vite build", [BUILD_INFO]],
  ["tsc -b --force", undefined],
  ["tsc -b --clean && tsc", undefined],
  ["tsc -p .", undefined],
])("%s removes %j", async ([build, remove]) => {
  const { tasks } = await plan(scripts({ build }));
  expect(tasks.build.rebuild?.remove).toEqual(remove);
});

test("a package removes the build info of all that it builds, unless a prerequisite does", async () => {
  const member = (name, table, dependencies, references = [], options = {}) => ({
    [`packages/${name}/package.json`]: JSON.stringify({ name, scripts: table, dependencies }),
    [`packages/${name}/tsconfig.json`]: config(options, {
      references: references.map((path) => ({ path })),
    }),
  });
  const build = { build: "tsc -b" };
  const p = project({
    files: {
      "package.json": JSON.stringify({ workspaces: ["packages/*"] }),
      ...member("app", build, { built: "*", bare: "*" }, ["../built", "../bare"]),
      ...member("built", build),
      ...member("bare", {}, {}, ["../deep/tsconfig.json", "../app", "../../../outside"]),
      ...member("deep", {}, {}, [], { outDir: "../../out/deep" }),
    },
  });

  const { added } = await init(p.root, process.env, { dryRun: true, workspaces: true });

  expect(added.find(({ name }) => name === "app:build").definition.rebuild.remove).toEqual(
    ["packages/app", "packages/bare", "packages/deep", "out/deep"].map(
      (folder) => `${folder}/${BUILD_INFO}`,
    ),
  );
});
