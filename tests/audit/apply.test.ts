import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { processState } from "../../src/platform/index.ts";
import { lacks } from "../support/cli.ts";
import { node, project, sh } from "../support/project.ts";
import { canTrace, SKIP_REASON } from "./support.ts";

const REGISTRY = "checks/registry.json";
const files = {
  "src/a.js": "a\n",
  "README.md": "# A\n",
  "docs/logo.png": "png",
  ".vscode/settings.json": "{}",
  ".github/workflows/ci.yml": "on: push\n",
};
const applied = async (p, ...args) => (await p.cli("audit", ...args, "--apply", "--json")).json;
const kinds = (groups) => groups.map(({ kind }) => kind);
const filesOf = (p, task) => JSON.parse(p.read(REGISTRY)).tasks[task].files;

describe.skipIf(!canTrace)(`audit --apply ${SKIP_REASON}`, () => {
  test("it adds what was read and leaves out what was not, and new sources still count", async () => {
    const p = project({ files: { ...files, ".gitignore": ".env\n", ".env": "A=1\n" } });
    const registry =
      '{\n  "tasks": {\n    // Ours.\n    "t": ["cat", "src/a.js", ".env"]\n  }\n}\n';
    p.write(REGISTRY, registry);

    expect((await applied(p, "t", "--dry-run")).edit).toMatchObject({ applied: false });
    expect(p.read(REGISTRY)).toBe(registry);
    const { stdout, lastLine } = await p.ok("audit", "t", "--apply", "-q");

    expect(stdout).toContain('["!**/*.md", "!**/*.png", "!.vscode/*.json", "!.github/**/*.yml"]');
    expect(stdout).toContain('"optionalFiles": [".env"]');
    expect(p.read(REGISTRY)).toContain("// Ours.");
    await p.ok(...lastLine.split("Next: checkpoint ")[1].split(" "));
    p.writeAll({ "README.md": "# B\n", "docs/new.md": "", ".github/workflows/ci.yml": "" });
    expect(await p.verdict("t")).toBe("passed");
    expect(await applied(p, "t")).toMatchObject({ ok: true, edit: { applied: false, add: {} } });

    // Nothing showed that it passes over .rst files, as there was none.
    const added = [".github/scripts/x.js", "docs/a.rst", "docs/conf.py", "lib/b.js"];
    for (const path of added) p.write(path, "");
    p.write(".env", "A=2\n");
    expect((await p.status("t")).reasons).toMatchObject([{ added, modified: [".env"] }]);
  });

  test("a kind stays whole if one file of it was opened or looked for, or an entry is for it", async () => {
    const check = sh("cat src/a.js README.md && test -f docs/logo.png");
    const tasks = { t: { argv: check, files: ["**", ".vscode"] } };
    const p = project({ tasks, files: { ...files, "docs/unread.md": "" } });

    const { edit } = await applied(p, "t");

    expect(edit.kept.map(({ reason }) => reason)).toEqual([
      "t opened README.md",
      "t looked for docs/logo.png",
      "its entry .vscode would match nothing",
    ]);
    expect(filesOf(p, "t")).toEqual(["**", ".vscode", "!.github/**/*.yml"]);
  });

  test.each([
    ["test -f public/logo.png", "public", "docs"],
    ["test -r public/logo.png", "public", "docs"],
    ["test -f logo", "logo", "docs/logo.png"],
  ])("`%s` keeps the file that it reaches through a link", async (script, link, target) => {
    const p = project({ tasks: { t: sh(`cat src/a.js && ${script}`) }, files });
    symlinkSync(target, p.path(link));

    const { edit } = await applied(p, "t");

    expect(edit.kept).toMatchObject([{ kind: "pictures", reason: "t looked for docs/logo.png" }]);
  });

  test("a prerequisite keeps what a dependent has only through it", async () => {
    const tasks = {
      build: sh("cat src/a.js"),
      spell: { argv: sh("cat src/a.js README.md"), files: ["src"], needs: ["build"] },
      deploy: { argv: sh("touch deployed"), manual: true, required: false },
    };
    const p = project({ tasks, files });

    expect((await applied(p, "build")).edit).toMatchObject({ applied: false, leftOut: [] });
    const { ok, audits, skipped } = await applied(p, "--all");

    expect([ok, skipped, p.has("deployed")]).toEqual([true, ["deploy"], false]);
    expect(kinds(audits[0].edit.leftOut)).toEqual(["pictures", "editor-settings", "ci-settings"]);
    await p.ok("run");
    p.write("README.md", "# B\n");
    expect((await p.status("spell")).status).toBe("pending");
  });

  test("a package's tests are left out of its build and its dependents, never of its own checks", async () => {
    const inPackage = (name, script, rest) => ({ argv: sh(script), cwd: name, ...rest });
    const tasks = {
      "a:build": inPackage("a", "cat index.js", { files: ["a"] }),
      "a:lint": inPackage("a", "cat index.js", { files: ["a"] }),
      "b:test": inPackage("b", "cat *.js ../a/index.js", { files: ["a", "b"], needs: ["a:build"] }),
    };
    const paths = ["package.json", "index.js", "index.test.js"].flatMap((name) => [
      `a/${name}`,
      `b/${name}`,
    ]);
    const p = project({ tasks, files: Object.fromEntries(paths.map((path) => [path, "{}"])) });

    expect((await p.ok("audit", "--all", "--apply", "-q")).lastLine).toContain(
      "2 tasks were edited",
    );
    await p.ok("run");
    p.write("a/index.test.js", "edited");

    const expected = {
      "a:build": "passed",
      "a:lint": "pending inputs-changed",
      "b:test": "passed",
    };
    expect(await p.verdicts()).toEqual(expected);
  });

  test("a Python source that was loaded from its bytecode counts as opened", async () => {
    const bytecode = ["a/tests/__pycache__/helper", "b/__pycache__/main"].map(
      (module) => `${module}.cpython-312.pyc`,
    );
    const sources = ["a/pyproject.toml", "a/tests/helper.py", "b/main.py"];
    const reader = (...paths) => ({ argv: sh(`cd .. && cat ${paths.join(" ")}`), cwd: "b" });
    const p = project({
      tasks: { partly: reader("b/main.py", bytecode[0]), wholly: reader(...bytecode) },
      files: {
        ".gitignore": "__pycache__\n",
        ...Object.fromEntries([...sources, ...bytecode].map((path) => [path, ""])),
      },
    });

    const { audits } = await applied(p, "--all");

    expect(audits.map(({ edit }) => edit)).toMatchObject([
      { leftOut: [], kept: [{ reason: "partly opened a/tests/helper.py" }] },
      { leftOut: [], kept: [{ reason: "wholly opened a/tests/helper.py" }] },
    ]);
  });

  test.skipIf(lacks("python3", "-V"))("so does one whose bytecode is kept elsewhere", async () => {
    const p = project({
      tasks: {
        t: { argv: ["python3", "main.py"], cwd: "b", setEnv: { PYTHONPATH: "../a/tests" } },
      },
      files: { "a/pyproject.toml": "", "a/tests/helper.py": "", "b/main.py": "import helper" },
    });
    p.env.PYTHONPYCACHEPREFIX = join(p.home, "bytecode");
    await p.ok("run");

    const { edit } = await applied(p, "t");

    expect(edit).toMatchObject({ leftOut: [], kept: [{ reason: "t opened a/tests/helper.py" }] });
  });

  test.each([
    ["inconclusive", "a failure", "cat src/a.js; false"],
    ["incremental", "a stamp", "test -f built || cat src/a.js"],
    ["incremental", "a comparison of dates", "test src/a.js -nt README.md || true"],
    ["incremental", "a replayed result", "cat src/a.js; printf 'ok  \\tpkg\\t(cached)\\n'"],
  ])("it is refused as %s after %s", async (code, _, script) => {
    const p = project({
      tasks: { t: sh(script) },
      files: { ...files, ".gitignore": "built", built: "" },
    });
    const before = p.read(REGISTRY);

    expect(await applied(p, "t")).toMatchObject({ ok: false, edit: { refusal: { code } } });
    expect(p.read(REGISTRY)).toBe(before);
  });

  test("a server that was there before is a daemon, and one that the check runs itself is not", async () => {
    const p = project({ files });
    const servers = [[0, "127.0.0.1"], [join(p.home, "daemon.sock")]].map((address) =>
      createServer((socket) => socket.end()).listen(...address),
    );
    await Promise.all(servers.map((server) => once(server, "listening")));
    onTestFinished(() => Promise.all(servers.map((server) => server.close())).then(() => {}));
    const client = (address) =>
      node(`fs.readFileSync("src/a.js"); net.connect(${address}).resume()`);
    const own = `fs.readFileSync("src/a.js"); const s = net.createServer((c) => (c.end(), s.close()));
      s.listen(0, "127.0.0.1", () => net.connect(s.address().port, "127.0.0.1").resume())`;
    const tcp = client(`${servers[0].address().port}, "127.0.0.1"`);
    p.register({
      tasks: { tcp, unix: client(JSON.stringify(servers[1].address())), own: node(own) },
    });

    const { ok, audits } = await applied(p, "--all");

    const outcomes = audits.map(({ edit }) => edit.refusal?.code ?? edit.applied);
    expect([ok, ...outcomes]).toEqual([false, "daemon", "daemon", true]);
  });

  test("a daemon that the check starts is not left running under strace's filter", async () => {
    const pidFile = '"$HOME/pid"';
    const script = `cat src/a.js; setsid sleep 60 >/dev/null 2>&1 & echo $! >${pidFile}; grep Seccomp: /proc/self/status`;
    const p = project({ tasks: { t: sh(script) }, files });

    const { json, stderr } = await p.cli("audit", "t", "--apply", "--json");

    expect(stderr).toMatch(/Seccomp:\s+2/);
    expect(json).toMatchObject({
      daemons: ["sleep, which outlived the check"],
      edit: { applied: false },
    });
    await expect.poll(() => processState(Number(p.read("../pid"))).kind).toBe("gone");
  });

  test("status suggests it when only prose has changed, and following that ends the suggestion", async () => {
    const p = project({ tasks: { t: sh("cat src/a.js"), spell: sh("cat src/a.js *.md") }, files });
    const narrowable = async () => (await p.ok("status", "--json")).json.narrowable;
    await p.ok("run");
    p.writeAll({ "README.md": "# B\n", "src/b.js": "" });
    expect(await narrowable()).toBeUndefined();
    p.remove("src/b.js");
    expect(await narrowable()).toEqual(["t", "spell"]);

    const [, advice] = /checkpoint (audit .*)/.exec((await p.ok("status")).stdout);
    await p.ok(...advice.split(" "));
    await p.ok("run");
    p.write("README.md", "# C\n");

    expect(await p.verdicts()).toEqual({ t: "passed", spell: "pending inputs-changed" });
    expect(await narrowable()).toBeUndefined();
  });

  test("the gate reports the narrowing once, and not again with each change of prose", async () => {
    const p = project({ tasks: { t: sh("cat src/a.js") }, files, git: true });
    const findings = async () => (await p.cli("verify", "--base=HEAD", "--json")).json.findings;
    await applied(p, "t");
    await p.ok("run");
    p.write("README.md", "# B\n");
    expect(await findings()).toMatchObject([{ code: "weakened", task: "t", effect: "blocks" }]);

    p.commit();
    p.write("README.md", "# C\n");
    expect(await findings()).toEqual([]);
  });
});

test.each([[[]], [["t", "--all"]], [["t", "--dry-run"]]])(
  "audit %j is a usage error",
  async (args) => {
    const p = project({ tasks: { t: sh("true") }, files });

    expect((await p.cli("audit", ...args, "--json")).json.error.code).toBe("usage");
  },
);
