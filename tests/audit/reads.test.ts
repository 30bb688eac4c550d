import { copyFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { node, project, sh } from "../support/project.ts";
import { addEntries, audited, canTrace, SKIP_REASON } from "./support.ts";

const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, ""]));
const CLEAN = { code: 0, ok: true, undeclared: [], add: {} };

describe.skipIf(!canTrace)(`what an audit finds ${SKIP_REASON}`, () => {
  test("a file outside the globs is named, and the suggested entry ends the false pass", async () => {
    const p = project({
      tasks: { unit: { argv: sh("cat src/a.js config/rates.json"), files: ["src/**"] } },
      files: { "src/a.js": "", "config/rates.json": "{}", "config/unread.json": "" },
      git: true,
    });

    const { code, stdout, lastLine } = await p.cli("audit", "unit");

    expect(code).toBe(1);
    expect(stdout).toContain("{}\n\nRead, but not among its inputs:\n  config/rates.json\n\n");
    expect(lastLine).toBe("UNDECLARED READS: unit read 1 file that its inputs do not cover.");
    addEntries(p, { task: "unit", add: JSON.parse(`{${/"files": .*/.exec(stdout)}}`) });
    expect((await p.ok("audit", "unit")).lastLine).toBe(
      "COVERED: unit read 2 of its inputs, and nothing undeclared.",
    );
    await p.ok("run", "unit");
    p.write("config/rates.json", "[]");
    expect(await p.verdict("unit")).toBe("pending inputs-changed");
  });

  test("programs, interpreters and links are reads, wherever the check has moved to", async () => {
    const script = `cd sub; (cd deep; ./binary); ./script; cat ../alias missing
      ln -s ../behind-link temporary; ./temporary; rm temporary; cat "$LINKED_ROOT/by-absolute"`;
    const p = project({
      tasks: { t: { argv: sh(script), files: ["a"] } },
      files: empty("a", "target", "by-absolute", "sub/deep/unread", "binary"),
    });
    for (const path of ["sub/deep/binary", "interpreter", "behind-link"]) {
      copyFileSync("/bin/true", p.path(path));
    }
    p.write("sub/script", "#!../interpreter\n", 0o755);
    symlinkSync("target", p.path("alias"));
    const linkedRoot = join(p.home, "linked");
    symlinkSync(p.root, linkedRoot);
    const options = { cwd: linkedRoot, env: { LINKED_ROOT: linkedRoot } };

    const report = await audited(p, "t", options);

    expect(report.reasons).toEqual([]);
    expect(report.paths).toEqual([
      ...["alias", "behind-link", "by-absolute", "interpreter"],
      ...["sub/deep/binary", "sub/script", "target"],
    ]);
    addEntries(p, report);
    expect(await audited(p, "t", options)).toMatchObject(CLEAN);
  });

  test("what the run made is summarised, but what it only moved or added to is listed", async () => {
    const script = `echo 1 >new; echo 1 >overwritten; echo 1 >>appended; echo 1 >>fresh
      echo 1 >draft; mv draft replaced; mv old moved; ln linked twin; echo 1 >>unread
      cat new overwritten appended fresh replaced moved/file twin; mv moved old; rm twin`;
    const p = project({
      tasks: { t: { argv: sh(script), files: ["a"] } },
      files: empty("a", "overwritten", "appended", "replaced", "old/file", "linked", "unread"),
    });

    const { paths, otherReads } = await audited(p, "t");

    expect(paths).toEqual(["appended", "linked", "old/file"]);
    expect(otherReads).toEqual([{ kind: "made", name: null, count: 4 }]);
  });

  test("ignored files are listed; dependencies, .git and our own files are summarised", async () => {
    const script = `cat .env dist/*.js dist/deep/* node_modules/x/* vendor/* .git/HEAD checks/* .lintcache
      cat lib/__pycache__/*; echo 1 >.lintcache`;
    const p = project({
      tasks: { t: { argv: sh(script), files: ["!lib", "!vendor"] } },
      files: {
        ".gitignore": ".env\n.lintcache\ndist\nnode_modules\n__pycache__\n/evidence\n",
        ...empty(".env", ".lintcache", "dist/a.js", "dist/b.js", "dist/deep/c", "dist/deep/d"),
        ...empty("node_modules/x/a.js", "node_modules/x/b.js", "vendor/tracked.js"),
        ...empty("lib/tax.py", "lib/__pycache__/tax.cpython-312.pyc"),
      },
      git: true,
    });

    const report = await audited(p, "t");

    expect(report.add).toEqual({
      files: ["**", "lib/tax.py", "vendor/tracked.js"],
      optionalFiles: [".env", "dist"],
      outputs: [".lintcache"],
    });
    expect(report.otherReads).toEqual([
      { kind: "cache", name: "**/__pycache__", count: 1 },
      { kind: "checkpoint", name: null, count: 1 },
      { kind: "dependencies", name: "node_modules", count: 2 },
      { kind: "git", name: null, count: 1 },
    ]);
    addEntries(p, report);
    expect(await audited(p, "t")).toMatchObject(CLEAN);
    await p.ok("run", "t");
  });

  test("any name can be found and cured, and is printed as text", async () => {
    const names = ["!bang", "a*b", "back\\slash", "e\u0301", "esc\x1b[31m", "line\nbreak", "{a,b}"];
    const p = project({
      tasks: { t: { argv: sh("cat ./[!c]*"), files: ["checks/registry.json"] } },
      files: empty(...names, 'quote", O_TRUNC) = 3<x>'),
    });
    p.editRegistry((registry) => Object.assign(registry, { evidence: ".evidence" }));
    writeFileSync(Buffer.concat([Buffer.from(p.path("raw")), Buffer.of(0xff)]), "");
    symlinkSync("/dev/null", p.path("outside"));

    expect((await p.cli("audit", "t")).stdout).not.toContain("\x1b");
    const report = await audited(p, "t");

    expect(report.paths).toHaveLength(10);
    expect(report.paths).toEqual(expect.arrayContaining(["\u00e9", "raw\udcff", "outside"]));
    addEntries(p, report);
    expect(await audited(p, "t")).toMatchObject({ ...CLEAN, declaredCount: 10 });
  });

  test("a folder is suggested only for the files that it would cover", async () => {
    const p = project({
      tasks: { t: { argv: sh("cat data/* .env tree/file"), files: ["a", "!data/d"] } },
      exclude: ["data/e"],
      files: {
        ".gitignore": ".env\n",
        file: "",
        ...empty("a", ...[..."abcde"].map((n) => `data/${n}`)),
      },
      git: true,
    });
    symlinkSync("/dev/null", p.path(".env"));
    p.git("worktree", "add", "-q", "tree");

    const report = await audited(p, "t");

    expect(report.add).toEqual({ files: ["data", "data/d", "data/e"] });
    addEntries(p, report);
    expect((await audited(p, "t")).undeclared).toEqual([
      { path: ".env", ignored: true, fix: null },
      { path: "tree/file", ignored: false, fix: null },
    ]);
  });

  test("outputs, tools and prerequisites' inputs need no entry; another task's outputs need it", async () => {
    const p = project({
      tasks: {
        build: { argv: sh("cat src >built"), files: ["src"], outputs: ["built"] },
        t: {
          argv: sh("cat built src own; ./tool"),
          files: ["a"],
          outputs: ["own"],
          tools: ["./tool"],
        },
      },
      files: empty("a", "src", "own"),
    });
    p.write("tool", "#!/bin/sh\n", 0o755);
    await p.ok("run", "build");

    const report = await audited(p, "t");

    expect(report.add).toEqual({ files: ["src"], needs: ["build"] });
    addEntries(p, { task: "t", add: { needs: ["build"] } });
    expect(await audited(p, "t")).toMatchObject({
      ...CLEAN,
      declaredCount: 2,
      otherReads: [
        { kind: "outputs", name: null, count: 1 },
        { kind: "prerequisite-outputs", name: "build", count: 1 },
      ],
    });
  });

  test("Node's reads are seen even when it is told to use io_uring", async () => {
    const argv = node('fs.promises.readFile("data"); require("./alias.js")');
    const p = project({
      tasks: { t: { argv, files: ["a"], setEnv: { UV_USE_IO_URING: "1" } } },
      files: empty("a", "data", "module.js"),
    });
    symlinkSync("module.js", p.path("alias.js"));

    expect((await audited(p, "t")).paths).toEqual(["alias.js", "data", "module.js"]);
  });
});
