import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { sh } from "../support/project.ts";
import { IGNORED, install, npmInstall, program, project, withPath } from "./support.ts";

const SKIPS_INSTALL = "[ -d node_modules ] || npm ci";

/** The lockfile wants ms 2.0.0, and 1.0.0 is installed. */
function staleProject(script) {
  const files = { ".gitignore": IGNORED, "package.json": "{}" };
  const p = project({ tasks: { test: sh(script) }, files });
  npmInstall(p, { ms: "2.0.0" }, { lock: true });
  npmInstall(p, { ms: "1.0.0" });
  return p;
}

function withNpm(p, script) {
  return withPath(p, install(p, "bin", { npm: `#!/bin/sh\n${script}\n` }));
}

test.each([[[]], [["--clean"]]])(
  "run %j gives no pass where the install was skipped",
  async (flags) => {
    const p = staleProject(SKIPS_INSTALL);

    const { code, json } = await p.cli("run", "--json", ...flags);

    expect(code).toBe(1);
    expect(json.next).toBe("npm ci");
    expect((await p.status("test")).reasons).toEqual([
      {
        code: "stale-install",
        message:
          "it ran, but what is installed is not what package-lock.json says: ms is 1.0.0, not 2.0.0",
        names: ["ms"],
        hint: "Its own install was skipped or did not mend this. First run: npm ci",
        install: { argv: ["npm", "ci"], folder: "." },
      },
    ]);
    npmInstall(p, { ms: "2.0.0" });
    expect((await p.status("test")).next).toBe("checkpoint run test");
    await p.ok("run", ...flags);
  },
);

test.each([[[]], [["--clean"]]])("run %j passes a check that mends the install", async (flags) => {
  const p = staleProject("npm ci");
  const mends = `rm -r node_modules; mkdir -p node_modules/ms
echo '{"version":"2.0.0"}' > node_modules/ms/package.json`;

  const { json } = await p.cli("run", "--json", ...flags, withNpm(p, mends));

  expect(json.tasks).toMatchObject([{ executed: true, status: "passed" }]);
});

test.each([
  ["asks for another version", "npm install --no-save ms@1", ""],
  ["removes what it installed", "npm ci", "rm -r node_modules"],
])("a check that %s passes", async (_, script, npm) => {
  const p = staleProject(script);

  const { json } = await p.cli("run", "--json", withNpm(p, npm));

  expect(json.tasks).toMatchObject([{ executed: true, status: "passed" }]);
});

test("installing the requirements does not excuse an old copy of the project", async () => {
  const site = ".venv/lib/python3.12/site-packages";
  const hash = createHash("sha256").update("old").digest("base64url");
  const p = project({
    tasks: { test: sh(".venv/bin/python -m pip install six && .venv/bin/python -m pytest") },
    files: {
      ".gitignore": IGNORED,
      "pyproject.toml": '[project]\nname = "shop"\n',
      "uv.lock": '[[package]]\nname = "six"\nversion = "2.0"\n',
      "src/shop/__init__.py": "old",
    },
  });
  p.writeAll({
    ".venv/pyvenv.cfg": "version = 3.12.1\n",
    [`${site}/six-1.0.dist-info/RECORD`]: "",
    [`${site}/shop-1.0.dist-info/RECORD`]: `shop/__init__.py,sha256=${hash},3\n`,
  });
  p.write(".venv/bin/python", program("python"), 0o755);
  await p.ok("run");

  p.write("src/shop/__init__.py", "new");
  await p.cli("run");

  expect(await p.verdict("test")).toBe("pending stale-install");
});
