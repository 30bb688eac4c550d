import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { project, temporaryFolder } from "../support/project.ts";
import { emptyFiles, inputsOf, watching } from "./listing.ts";

describe.each([
  ["in git", true],
  ["without git", false],
])("%s", (_name, git) => {
  test("entries match what their wording says", async () => {
    const expected = {
      anyDepth: [["**/*.js"], [".hidden.js", "app/(shop)/[id]/page.js", "src/deep/b.js", "top.js"]],
      oneLevel: [["src/*.ts"], ["src/a.ts"]],
      folder: [["./src/"], ["src/a.ts", "src/a.ts.orig", "src/deep/b.js"]],
      brackets: [["app/(shop)/[id]/**"], ["app/(shop)/[id]/page.js"]],
      braces: [["{top,src/a}.{js,ts}"], ["src/a.ts", "top.js"]],
      oneLetter: [["src/?.ts"], ["src/a.ts"]],
      negated: [
        ["!**/*.orig", "src"],
        ["src/a.ts", "src/deep/b.js"],
      ],
      onlyNegated: [
        ["!src", "!app", "!.*"],
        ["cache/.gitkeep", "top.js"],
      ],
      ignoredFile: [[".env.test"], [".env.test"]],
      ignoredFolder: [["dist/**"], ["dist/out.js"]],
      keptFolder: [["cache"], ["cache/.gitkeep", "cache/blob"]],
    };
    const p = project({
      tasks: watching(
        Object.fromEntries(Object.entries(expected).map(([name, [files]]) => [name, files])),
      ),
      files: {
        ...emptyFiles("top.js", ".hidden.js", "src/a.ts", "src/a.ts.orig", "src/deep/b.js"),
        ...emptyFiles("app/(shop)/[id]/page.js", ".env.test", "dist/out.js", "src/debug.log"),
        ...emptyFiles("cache/blob", "cache/.gitkeep"),
        ".gitignore": "dist/\n.env.*\n*.log\ncache/*\n!.gitkeep\n",
      },
      git,
    });

    await p.ok("run");

    for (const [task, [, paths]] of Object.entries(expected))
      expect(inputsOf(p, task), task).toEqual(paths);
  });

  test("a rule against files without an extension does not make every folder an ignored one", async () => {
    const files = {
      ...emptyFiles("src/main.c", "src/main.o", "src/main"),
      ".gitignore": "*\n!*/\n!*.*\n*.o\n",
    };
    const p = project({ tasks: watching({ t: ["src"] }), files, git });

    await p.ok("run");

    expect(inputsOf(p, "t")).toEqual(["src/main.c"]);
  });

  test("by default everything counts but what is ignored, excluded or ours", async () => {
    const p = project({
      tasks: {
        all: ["true"],
        other: { argv: ["true"], expect: { junit: "out/*.xml" }, required: false },
      },
      exclude: ["docs"],
      files: {
        ...emptyFiles("a", "docs/x.md", "checks/all.md", "checks/ci/all.md", "checks/helper.sh"),
        ...emptyFiles("state.json.123", "state.json.example", "out/r.xml", "node_modules/m/i.js"),
        ...emptyFiles("sub/evidence/kept", "sub/local.tmp"),
        ".gitignore": "node_modules\n",
        "sub/.gitignore": "*.tmp\n",
      },
      git,
    });

    await p.ok("run");

    expect(inputsOf(p, "all")).toEqual([
      ".gitignore",
      "a",
      "checks/helper.sh",
      "state.json.example",
      "sub/.gitignore",
      "sub/evidence/kept",
    ]);
    expect(await p.verdict("all")).toBe("passed");
  });
});

test("a tracked file counts although a rule would ignore it", async () => {
  const p = project({ tasks: { t: ["true"] }, files: emptyFiles("build/kept.sh"), git: true });
  p.writeAll({ ".gitignore": "build/\n", "build/junk": "" });

  await p.ok("run");

  expect(inputsOf(p, "t")).toEqual([".gitignore", "build/kept.sh"]);
});

test("a missing file and a dead glob hash to null and are no pass; an optional one may be absent", async () => {
  const p = project({
    tasks: {
      t: { argv: ["true"], files: ["a", "gone.txt", "scr/**"] },
      optional: { argv: ["true"], files: ["a"], optionalFiles: [".env"] },
    },
    files: emptyFiles("a", "src/x"),
  });

  expect((await p.cli("run")).code).toBe(1);

  expect(p.record("t")).toMatchObject({
    result: "passed",
    hashes: { "gone.txt": null, "scr/**": null },
  });
  expect(await p.status("t")).toMatchObject({
    status: "pending",
    reasons: [{ code: "input-missing", paths: ["gone.txt", "scr/**"] }],
  });
  expect(p.record("optional").status).toBe("passed");
  p.write(".env", "");
  expect((await p.status("optional")).reasons).toMatchObject([{ added: [".env"] }]);
});

test("the check's script, and a package manager's files, are added by themselves", async () => {
  const p = project({
    tasks: {
      script: { argv: ["./run.sh", "../top [1].txt", "third.txt"], cwd: "web", files: ["a"] },
      ignored: { argv: ["true", "made.js"], files: ["a"] },
      npm: { argv: ["npm"], cwd: "web", files: ["a"] },
    },
    files: {
      ...emptyFiles("a", "top [1].txt", "web/third.txt", "made.js"),
      ...emptyFiles("package.json", "package-lock.json", "web/package.json", "api/package.json"),
      ".gitignore": "made.js\nnode_modules\n",
    },
  });
  p.write("web/run.sh", "#!/bin/sh\n", 0o755);
  p.write("node_modules/.bin/npm", "#!/bin/sh\n", 0o755);

  await p.ok("run");

  expect(inputsOf(p, "script")).toEqual(["a", "top [1].txt", "web/run.sh"]);
  expect(inputsOf(p, "ignored")).toEqual(["a"]);
  expect(inputsOf(p, "npm")).toEqual([
    "a",
    "package-lock.json",
    "package.json",
    "web/package.json",
  ]);
});

test.runIf(process.platform === "linux")(
  "any name that the system allows is counted, and printed harmlessly",
  async () => {
    const names = [
      "__proto__",
      "-rf",
      " space ",
      "new\nline",
      "tab\t",
      '"quoted"',
      "back\\slash",
      ":(colon)",
    ];
    names.push("\x1b[2Jclear", "회귀.ts", "😀", "\uffee", "*");
    const p = project({
      tasks: watching({ t: ["odd/**"], proto: ["__proto__"] }),
      files: emptyFiles("__proto__", ...names.map((name) => `odd/${name}`)),
      git: true,
    });
    const notUtf8 = Buffer.concat([Buffer.from(p.path("odd/")), Buffer.of(0xe9, 0xff)]);
    writeFileSync(notUtf8, "");
    await p.ok("run");
    expect(inputsOf(p, "t")).toHaveLength(names.length + 1);
    expect(Object.keys(p.record("proto").hashes)).toEqual(["__proto__"]);

    for (const name of names) p.write(`odd/${name}`, "edited");
    writeFileSync(notUtf8, "edited");

    const inByteOrder = names.toSorted((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
    const [{ modified }] = (await p.status("t")).reasons;
    expect(modified.filter((path) => path.isWellFormed())).toEqual(
      inByteOrder.map((name) => `odd/${name}`),
    );
    expect(modified).toContain("odd/\udce9\udcff");
    const { stdout } = await p.ok("status", "t");
    expect(stdout).toContain("odd/\\x1b[2Jclear");
    expect(stdout).not.toContain("\x1b");
  },
);

test("a FIFO is counted and never opened", async () => {
  const p = project({
    tasks: watching({ all: ["**"], named: ["pipe"] }),
    files: emptyFiles("a"),
    git: true,
  });
  execFileSync("mkfifo", [p.path("pipe")]);

  await p.ok("run");

  expect(inputsOf(p, "all")).toEqual([".gitignore", "a", "pipe"]);
  p.remove("pipe");
  p.write("pipe", "");
  expect(await p.verdict("named")).toBe("pending inputs-changed");
});

describe("links", () => {
  test("count by their text and by what they lead to, without hanging on a cycle", async () => {
    const p = project({
      tasks: watching({
        folder: ["src"],
        glob: ["src/**/*.js"],
        through: ["src/lib/x.js"],
        dead: ["src/**/*.py"],
      }),
      files: emptyFiles("src/a.js", "shared/x.js", "shared/notes.txt", "config.json", "unrelated"),
    });
    symlinkSync("../shared", p.path("src/lib"));
    symlinkSync(p.path("config.json"), p.path("src/config"));
    symlinkSync("nowhere", p.path("src/dangling"));
    symlinkSync(".", p.path("src/here"));
    symlinkSync("loop", p.path("src/loop"));

    await p.cli("run");

    expect(inputsOf(p, "folder")).toEqual(
      ["config.json", "shared/notes.txt", "shared/x.js"].concat(
        ["a.js", "config", "dangling", "here", "lib", "loop"].map((name) => `src/${name}`),
      ),
    );
    expect(inputsOf(p, "glob")).toEqual(["shared/x.js", "src/a.js", "src/lib"]);
    expect(inputsOf(p, "through")).toEqual(["shared/x.js", "src/lib"]);
    p.remove("src/dangling");
    symlinkSync("elsewhere", p.path("src/dangling"));
    expect(await p.verdicts()).toEqual({
      folder: "pending inputs-changed",
      glob: "passed",
      through: "passed",
      dead: "pending input-missing",
    });
  });

  test("an exception that is spelled through one holds there, and only there", async () => {
    const p = project({
      tasks: watching({
        named: ["app/current", "!app/current/tmp"],
        met: ["app", "!app/current/tmp"],
        twice: ["{app,lib}", "!app/current/tmp"],
      }),
      files: emptyFiles("v1/code", "v1/tmp/junk", "app/a", "lib/b"),
    });
    for (const link of ["app/current", "lib/current"]) symlinkSync("../v1", p.path(link));

    await p.ok("run");

    expect(inputsOf(p, "named")).toEqual(["app/current", "v1/code"]);
    expect(inputsOf(p, "met")).toEqual(["app/a", "app/current", "v1/code"]);
    expect(inputsOf(p, "twice")).toContain("v1/tmp/junk");
  });

  test("one that leaves the root is a finding", async () => {
    const p = project({ tasks: { t: ["true"] }, files: emptyFiles("a") });
    symlinkSync(temporaryFolder(), p.path("out"));

    const { json } = await p.cli("run", "--json");

    expect(json).toMatchObject({
      ok: true,
      findings: [{ code: "outside-link", task: "t", paths: ["out"] }],
    });
  });
});

test("a path that leaves the root is refused before anything runs", async () => {
  const ways = {
    parent: { files: ["../secret"] },
    sibling: { files: ["../project-copy/**"] },
    absolute: { files: ["/etc/**"] },
    braces: { optionalFiles: ["{src,..}/*"] },
    link: { files: ["out/file"] },
    cwd: { cwd: "out" },
    report: { expect: { junit: "a/../../r.xml" } },
  };
  const tasks = Object.entries(ways).map(([name, way]) => [name, { argv: ["true"], ...way }]);
  const p = project({
    tasks: { first: ["touch", "ran"], ...Object.fromEntries(tasks) },
    files: emptyFiles("a"),
  });
  mkdirSync(p.path("../project-copy"));
  symlinkSync("../project-copy", p.path("out"));

  for (const name of Object.keys(ways)) {
    const { code, json } = await p.cli("run", "first", name, "--json");
    expect([code, json.error.code], name).toEqual([2, "outside-root"]);
  }
  expect(p.has("ran") || p.has("state.json")).toBe(false);
});

test("two entries that are spelled almost alike do not share their matches", async () => {
  const p = project({
    tasks: watching({ named: ["*/null"], all: ["*/**"] }),
    files: emptyFiles("src/a", "src/null"),
  });

  await p.ok("run");

  expect([inputsOf(p, "named"), inputsOf(p, "all")]).toEqual([["src/null"], ["src/a", "src/null"]]);
  await p.ok("verify");
});

test("a check that links a path out of the root is recorded, and one that finds such a link is not started", async () => {
  const tasks = {
    own: { argv: ["ln", "-s", "..", "result"], files: ["a"], outputs: ["result"] },
    maker: { argv: ["ln", "-s", "..", "shared"], files: ["a"] },
    finder: { argv: ["true"], files: ["shared"] },
  };
  const p = project({ tasks, files: { a: "" } });

  for (const names of [["own"], ["maker", "finder"]]) {
    const { code, json } = await p.cli("run", ...names, "--json");
    expect([code, json.error.code]).toEqual([2, "outside-root"]);
  }

  expect(p.record("own")).toMatchObject({ status: "unverified", exitCode: 0 });
  expect(p.record("finder")).toBeUndefined();
});
