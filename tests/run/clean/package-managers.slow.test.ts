import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { lacks } from "../../support/cli.ts";
import { cleanProject } from "./support.ts";

const IGNORES = "/state.json*\n/evidence/\nnode_modules\n.pnp.*\n.yarn\n";
const json = (value) => JSON.stringify(value);

/** A workspace `app` uses the workspace `lib`: directly, through its command, and through a plugin. */
function monorepo(range) {
  const plugin = "file:../../plugin-1.0.0.tgz";
  return {
    ".gitignore": IGNORES,
    "package.json": json({ private: true, workspaces: ["packages/*"] }),
    "pnpm-workspace.yaml": "packages: ['packages/*']\n",
    "packages/lib/package.json": json({ name: "lib", version: "1.0.0", bin: { greet: "bin.js" } }),
    "packages/lib/index.js": 'module.exports = "committed";',
    "packages/app/package.json": json({
      name: "app",
      version: "1.0.0",
      dependencies: { lib: range, plugin },
      scripts: { test: "greet && node test.js" },
    }),
    "packages/app/test.js":
      'console.log("got", require("lib")); console.log("got", require("plugin"));',
  };
}

test.for([
  ["npm", "*", ["--offline", "--no-audit"]],
  ["pnpm", "workspace:*", ["--offline"]],
  ["yarn", "*", ["--offline"]],
  ["yarn-berry", "workspace:*", []],
  ["bun", "workspace:*", []],
])(
  "%s's workspaces lead to the copy",
  { timeout: 180_000 },
  async ([manager, range, flags], { skip }) => {
    skip(lacks(manager, "--version"));
    const p = cleanProject({
      git: true,
      files: monorepo(range),
      tasks: { t: { argv: [manager, "run", "test"], cwd: "packages/app" } },
    });
    const execute = (program, ...args) =>
      execFileSync(program, args, { cwd: p.root, env: p.env, stdio: "pipe" });
    p.write(
      "packages/lib/bin.js",
      '#!/usr/bin/env node\nconsole.log("got", require("./index.js"));',
      0o755,
    );
    p.write(
      "../package/package.json",
      json({ name: "plugin", version: "1.0.0", peerDependencies: { lib: "*" } }),
    );
    p.write("../package/index.js", 'module.exports = require("lib");');
    // Enough files that packages are linked, and not copied whole.
    for (let at = 0; at < 600; at++) p.write(`../package/bulk/${at}`, "");
    execute("tar", "-czf", "plugin-1.0.0.tgz", "-C", "..", "package");
    execute(manager, "install", ...flags);
    p.commit();
    p.write("packages/lib/index.js", 'module.exports = "edited";');

    await p.ok("run", "--rev", "HEAD");
    expect(p.read("evidence/t.log").match(/got \w+/g)).toEqual(Array(3).fill("got committed"));
  },
);
