import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { lacks, start } from "../support/cli.ts";
import { IGNORED, install, project, why } from "./support.ts";

const PUBLISHED = { left: ["1.0.0", "2.0.0"], tool: ["1.0.0"], middle: ["1.0.0"], deep: ["1.0.0"] };
const DEPENDENCIES = { middle: { deep: "1.0.0" } };

/** A registry on this machine, with the packages of `PUBLISHED`. */
async function serveRegistry(p) {
  const tarballOf = (name, version) => {
    const folder = install(p, `${name}-${version}`, {
      "package/package.json": JSON.stringify({ name, version, dependencies: DEPENDENCIES[name] }),
    });
    execFileSync("tar", ["czf", "package.tgz", "package"], { cwd: folder });
    return readFileSync(join(folder, "package.tgz"));
  };
  const answers = new Map();
  const server = createServer(({ url }, response) => {
    response.writeHead(answers.has(url) ? 200 : 404, { "content-type": "application/json" });
    response.end(answers.get(url));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close());
  const address = `http://127.0.0.1:${server.address().port}`;

  for (const [name, numbers] of Object.entries(PUBLISHED)) {
    const versions = numbers.map((version) => {
      const [path, bytes] = [`/${name}/-/${name}-${version}.tgz`, tarballOf(name, version)];
      answers.set(path, bytes);
      const shasum = createHash("sha1").update(bytes).digest("hex");
      const integrity = `sha512-${createHash("sha512").update(bytes).digest("base64")}`;
      const dist = { tarball: address + path, shasum, integrity };
      return [version, { name, version, dependencies: DEPENDENCIES[name], dist }];
    });
    const latest = numbers.at(-1);
    answers.set(
      `/${name}`,
      JSON.stringify({ name, "dist-tags": { latest }, versions: Object.fromEntries(versions) }),
    );
  }
  return address;
}

async function shell(p, command) {
  const { code, stdout, stderr } = await start(["sh", "-c", command], { cwd: p.root, env: p.env })
    .done;
  expect(code, stdout + stderr).toBe(0);
}

/** Passes on left 1, moves the lockfile to left 2 and back, and follows the advice. */
async function followsTheLockfile(p, { depend, installAll, installProduction, folder }) {
  depend("1.0.0");
  await shell(p, installAll);
  p.commit();
  await p.ok("run");

  depend("2.0.0");
  await shell(p, installAll);
  expect(await why(p, "test")).toContain("left 1.0.0 → 2.0.0");
  p.git("checkout", ".");
  const { json } = await p.cli("run", "--json");
  expect(json.tasks[0].refusal.message).toContain("left is 2.0.0, not 1.0.0");
  await shell(p, json.next);
  await p.ok("verify");

  rmSync(p.path(folder), { recursive: true });
  await shell(p, installAll);
  await p.ok("verify");

  rmSync(p.path(folder), { recursive: true });
  await shell(p, installProduction);
  expect(await why(p, "test")).toBe("tool 1.0.0 was removed");
  await p.ok("run");
}

async function projectWithRegistry() {
  const p = project({
    git: true,
    tasks: { test: ["node", "-e", "0"] },
    files: { ".gitignore": IGNORED },
  });
  const registry = await serveRegistry(p);
  const settings = `registry=${registry}\naudit=false\nupdate-notifier=false\n`;
  p.writeAll({
    ".npmrc": settings,
    ".yarnrc": `registry "${registry}"\ndisable-self-update-check true\n`,
  });
  p.env.XDG_CACHE_HOME = join(p.home, ".cache");
  return p;
}

/** The package.json that Node finds by going from `folder` through these packages. */
function manifestBehind(folder, [name, ...others]) {
  const file = createRequire(join(folder, "index.js")).resolve(`${name}/package.json`);
  return others.length > 0 ? manifestBehind(dirname(file), others) : file;
}

/** What `run` says while that package claims version 9. It is replaced, since it may be a hard link. */
async function refusalWithOtherVersion(p, folder, names) {
  const file = manifestBehind(p.path(folder), names);
  const manifest = JSON.parse(readFileSync(file, "utf8"));
  renameSync(file, `${file}.kept`);
  writeFileSync(file, JSON.stringify({ ...manifest, version: "9.0.0" }));
  const { json } = await p.cli("run", "test", "--json");
  renameSync(`${file}.kept`, file);
  return json.tasks[0].refusal?.message.replace(/.* says: /, "");
}

for (const [manager, installProduction] of [
  ["npm", "npm ci --omit=dev"],
  ["pnpm", "pnpm install --prod"],
  ["yarn", "yarn install --production"],
  ["bun", "bun install --production"],
]) {
  test.skipIf(lacks(manager, "--version"))(`an install by ${manager}`, async () => {
    const p = await projectWithRegistry();
    const depend = (left) =>
      p.write(
        "package.json",
        JSON.stringify({ dependencies: { left }, devDependencies: { tool: "1.0.0" } }),
      );
    await followsTheLockfile(p, {
      depend,
      installAll: `${manager} install`,
      installProduction,
      folder: "node_modules",
    });
  });

  test.skipIf(lacks(manager, "--version"))(`a workspace that ${manager} installed`, async () => {
    const p = await projectWithRegistry();
    const manifest = (name, fields) => JSON.stringify({ name, version: "1.0.0", ...fields });
    const top = { private: true, workspaces: ["a", "b"], devDependencies: { tool: "1.0.0" } };
    p.writeAll({
      "package.json": manifest("top", top),
      "pnpm-workspace.yaml": "packages: [a, b]\n",
      "a/package.json": manifest("a", { dependencies: { middle: "1.0.0", left: "1.0.0" } }),
      "b/package.json": manifest("b", { dependencies: { left: "2.0.0" } }),
    });
    await shell(p, `${manager} install`);
    await p.ok("run");

    expect([
      await refusalWithOtherVersion(p, ".", ["tool"]),
      await refusalWithOtherVersion(p, "a", ["middle", "deep"]),
      await refusalWithOtherVersion(p, "a", ["left"]),
      await refusalWithOtherVersion(p, "b", ["left"]),
    ]).toEqual([
      "tool is 9.0.0, not 1.0.0",
      "deep is 9.0.0, not 1.0.0",
      "left is 9.0.0, not 1.0.0",
      "left is 9.0.0, not 2.0.0",
    ]);
  });
}

const BUILD_WHEEL = `
import sys, zipfile
folder, name, version = sys.argv[1:]
with zipfile.ZipFile(f"{folder}/{name}-{version}-py3-none-any.whl", "w") as wheel:
    info = f"{name}-{version}.dist-info"
    wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\\nName: {name}\\nVersion: {version}\\n")
    wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
    wheel.writestr(f"{info}/RECORD", "")
`;

test.skipIf(lacks("uv", "--version") || lacks("/usr/bin/python3", "--version"))(
  "an install by uv",
  async () => {
    const tasks = { test: ["uv", "run", "--no-sync", "python", "-c", "0"] };
    const p = project({ git: true, tasks, files: { ".gitignore": IGNORED } });
    for (const [name, versions] of Object.entries(PUBLISHED)) {
      for (const version of versions)
        execFileSync("/usr/bin/python3", ["-c", BUILD_WHEEL, p.home, name, version]);
    }
    Object.assign(p.env, {
      UV_OFFLINE: "1",
      UV_PYTHON: "/usr/bin/python3",
      XDG_CACHE_HOME: join(p.home, ".cache"),
    });
    const depend = (left) =>
      p.write(
        "pyproject.toml",
        `[project]\nname = "shop"\nversion = "1"\ndependencies = ["left==${left}"]\n` +
          `[dependency-groups]\ndev = ["tool"]\n[tool.uv]\nno-index = true\nfind-links = [".."]\n`,
      );
    await followsTheLockfile(p, {
      depend,
      installAll: "uv sync",
      installProduction: "uv sync --no-dev",
      folder: ".venv",
    });
  },
);
