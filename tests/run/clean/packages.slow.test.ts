import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { lacks } from "../../support/cli.ts";
import { node, sh } from "../../support/project.ts";
import { cleanProject } from "./support.ts";

const IGNORES = "/state.json*\n/evidence/\nnode_modules\n.venv\n__pycache__\n";

function link(p, path, text) {
  mkdirSync(dirname(p.path(path)), { recursive: true });
  symlinkSync(text, p.path(path));
}

/** Makes an install too large to be copied whole, so that its packages are linked. */
function addBulk(p, folder) {
  for (let at = 0; at < 600; at++) p.write(`${folder}/bulk/${at}`, "");
}

const logOf = (p) => p.read("evidence/t.log").trim().split("\n");

describe.each(["copied", "linked"])("with packages that are %s", (mode) => {
  /** The commit says "committed", and the working tree "edited". */
  function workspace(task) {
    const p = cleanProject({
      git: true,
      files: {
        ".gitignore": IGNORES,
        "packages/lib/package.json": '{"name":"@shop/lib"}',
        "packages/lib/index.js":
          'module.exports = "committed"; if (require.main === module) console.log("committed")',
      },
      tasks: { t: task },
    });
    p.write(
      "packages/lib/index.js",
      'module.exports = "edited"; if (require.main === module) console.log("edited")',
    );
    if (mode === "linked") addBulk(p, "node_modules");
    return p;
  }

  test("every way from node_modules to a workspace leads to the copy", async () => {
    const p = workspace(
      sh(`node -p 'require("@shop/lib")'; node -p 'require("absolute")'; shim; node -p 'require("plugin")'
          node -e 'require("loader")("@shop/lib")'; cat node_modules/plugin/../@shop/lib/index.js | cut -d'"' -f2`),
    );
    link(p, "node_modules/@shop/lib", "../../packages/lib");
    link(p, "node_modules/absolute", p.path("packages/lib"));
    p.write(
      "node_modules/.bin/shim",
      `#!/bin/sh\nexec node "${p.path("packages/lib/index.js")}"\n`,
      0o755,
    );
    p.writeAll({
      "node_modules/plugin/package.json": '{"peerDependencies":{"@shop/lib":"*"}}',
      "node_modules/plugin/index.js": 'module.exports = require("@shop/lib")',
      "node_modules/loader/index.js":
        "module.exports = async (name) => { console.log(require(name)); console.log((await import(name)).default) }",
    });
    await p.ok("run", "--rev", "HEAD");
    expect(logOf(p)).toEqual(Array(7).fill("committed"));
  });

  test("so does pnpm's store, where a peer is linked beside its package", async () => {
    const p = workspace(
      sh(`cut -d'"' -f2 "$(realpath packages/lib/node_modules/plugin)/../@shop/lib/index.js"`),
    );
    const store = "node_modules/.pnpm/plugin@1.0.0_peer/node_modules";
    p.write(`${store}/plugin/package.json`, '{"peerDependencies":{"@shop/lib":"*"}}');
    link(p, `${store}/@shop/lib`, "../../../../../packages/lib");
    link(p, "packages/lib/node_modules/plugin", `../../../${store}/plugin`);
    link(p, "node_modules/.pnpm/node_modules/@shop/lib", "../../../../packages/lib");
    await p.ok("run", "--rev", "HEAD");
    expect(logOf(p)).toEqual(["committed"]);
  });

  test("a workspace that is no input is not there", async () => {
    const p = workspace({ argv: node('require("loader")("@shop/lib")'), files: [".gitignore"] });
    link(p, "node_modules/@shop/lib", "../../packages/lib");
    p.write("node_modules/loader/index.js", "module.exports = (name) => require(name)");
    expect((await p.cli("run", "--clean")).code).toBe(1);
  });

  test("caches are not shared, and the original's packages stay as they are", async () => {
    const p = workspace({
      argv: sh(
        "test ! -e node_modules/.cache && mkdir node_modules/.cache node_modules/new && echo 2 > node_modules/dep/a && rm -r node_modules/*",
      ),
      setEnv: mode === "linked" ? { CHECKPOINT_COPY_PACKAGES: "1" } : {},
    });
    p.writeAll({ "node_modules/.cache/old": "", "node_modules/dep/a": "1" });
    const listing = () => readdirSync(p.path("node_modules"), { recursive: true });
    const before = listing();
    await p.ok("run", "--clean");
    expect([listing(), p.read("node_modules/dep/a")]).toEqual([before, "1"]);
  });
});

test("a task that installs gets no packages, and its dependent gets what it installed", async () => {
  const p = cleanProject({
    git: true,
    files: { ".gitignore": IGNORES },
    tasks: {
      install: {
        argv: sh("mkdir node_modules && touch node_modules/new"),
        outputs: ["node_modules"],
      },
      t: { argv: ["ls", "node_modules"], needs: ["install"] },
    },
  });
  p.write("node_modules/old/index.js", "");
  await p.ok("run", "--clean");
  expect(logOf(p)).toEqual(["new"]);
});

test.each(["npm ci", "patch-package"])(
  "a task that runs %s gets no linked package",
  async (run) => {
    const tasks = { t: sh(`: ${run}; echo 2 > node_modules/dep/a`) };
    const p = cleanProject({ files: { ".gitignore": IGNORES }, tasks });
    p.write("node_modules/dep/a", "1");
    addBulk(p, "node_modules");
    await p.ok("run", "--clean");
    expect(p.read("node_modules/dep/a")).toBe("1");
  },
);

test("a package of a monorepo gets the packages at the top of the repository", async () => {
  const p = cleanProject({
    git: true,
    files: { ".gitignore": `${IGNORES}state.json\nevidence\n`, "app/a": "" },
  });
  p.write("node_modules/dep/index.js", "");
  const app = p.at(p.path("app"));
  app.register({ tasks: { t: node('require("dep")') } });
  await app.ok("run", "--clean");
});

describe.skipIf(lacks("python3", "-m", "venv", "--help"))("an editable Python install", () => {
  const finder = (folder) => `
import sys, importlib.util
class Finder:
    def find_spec(self, name, path=None, target=None):
        if name == "mapped": return importlib.util.spec_from_file_location(name, "${folder}/mapped.py")
sys.meta_path.append(Finder())
`;

  test.each([".venv", "../elsewhere"])(
    "in %s imports from the copy, or not at all",
    async (venv) => {
      const script = "import shop, mapped, dep; print(shop.WHAT); print(mapped.WHAT)";
      const p = cleanProject({
        git: true,
        files: {
          ".gitignore": IGNORES,
          "src/shop.py": 'WHAT = "committed"',
          "lib/mapped.py": 'WHAT = "committed"',
        },
        tasks: {
          t: ["python", "-c", script],
          narrow: { argv: ["python", "-c", "import mapped"], files: ["src"] },
        },
      });
      p.writeAll({ "src/shop.py": 'WHAT = "edited"', "lib/mapped.py": 'WHAT = "edited"' });
      execFileSync("python3", ["-m", "venv", "--without-pip", p.path(venv)]);
      const site = `${venv}/lib/${readdirSync(p.path(venv, "lib"))[0]}/site-packages`;
      p.writeAll({
        [`${site}/shop.pth`]: `${p.path("src")}\nimport __editable___shop_finder\n`,
        [`${site}/__editable___shop_finder.py`]: finder(p.path("lib")),
        [`${site}/dep/__init__.py`]: "",
      });
      addBulk(p, site);

      const env = { PATH: `${p.path(venv, "bin")}:${p.env.PATH}` };
      const { json } = await p.cli("run", "--rev", "HEAD", "--json", { env });
      expect(logOf(p)).toEqual(["committed", "committed"]);
      expect(json.tasks.map(({ status }) => status)).toEqual(["passed", "failed"]);
      if (venv === ".venv") expect(p.has(`${site}/dep/__pycache__`)).toBe(false);
    },
  );
});
