import { chmodSync, cpSync, renameSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, temporaryFolder } from "../support/project.ts";
import { emptyFiles, inputsOf } from "./listing.ts";

const TASKS = { t: ["/usr/bin/env"] };

test("committing, touching, moving and cloning keep a pass", async () => {
  const p = project({ tasks: TASKS, files: { a: "1" }, git: true });
  p.write("new", "untracked");
  await p.ok("run");

  p.commit();
  p.git("checkout", "-q", "-b", "other");
  utimesSync(p.path("a"), 1, 1);
  const moved = p.at(join(p.home, "moved 회귀"));
  renameSync(p.root, moved.root);
  await moved.ok("verify");

  const clone = p.at(join(p.home, "clone"));
  moved.git("clone", "-q", ".", clone.root);
  for (const name of ["state.json", "evidence"])
    cpSync(moved.path(name), clone.path(name), { recursive: true });
  await clone.ok("verify");
});

test("the verdict is the same when git is not installed, or its folder is gone", async () => {
  const files = {
    ...emptyFiles("top.js", "x.log", "sub/keep.log", "sub/y.log"),
    "sub/.gitignore": "!keep.log\n",
  };
  const p = project({ tasks: TASKS, files: { ...files, ".gitignore": "*.log\n" }, git: true });
  await p.ok("run");

  expect(await p.verdict("t", { env: { PATH: temporaryFolder() } })).toBe("passed");
  p.remove(".git");
  expect(await p.verdict("t")).toBe("passed");
});

test("a linked worktree has its own verdict, and is no input of the copy around it", async () => {
  const p = project({ tasks: TASKS, files: { a: "1" }, git: true });
  await p.ok("run");
  p.git("worktree", "add", "-q", "-b", "side", "trees/side");
  const side = p.at(p.path("trees/side"));

  expect(await p.verdict("t")).toBe("passed");
  expect(await side.verdict("t")).toBe("pending never-run");
  const { json } = await side.cli("run", "--json");
  expect(json).toMatchObject({ ok: true, root: side.root, branch: "side" });
  expect(side.record("t").fingerprint).toBe(p.record("t").fingerprint);

  side.remove("checks");
  expect((await side.cli("status", "--json")).json.error.code).toBe("no-registry");
});

test("submodules and nested repositories count by their files on disk, under their own rules", async () => {
  const library = project({ files: { "lib.c": "1", ".gitignore": "*.o\n" }, git: true });
  const p = project({ tasks: TASKS, git: true });
  p.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "sub");
  p.commit();
  p.git("clone", "-q", library.root, "nested");
  p.writeAll(emptyFiles("sub/lib.o", "nested/lib.o"));
  await p.ok("run");
  expect(inputsOf(p, "t").filter((path) => path.includes("/"))).toEqual([
    "nested/.gitignore",
    "nested/lib.c",
    "sub/.gitignore",
    "sub/lib.c",
  ]);

  p.writeAll({ "sub/lib.c": "2", "nested/new.c": "" });

  expect((await p.status("t")).reasons).toMatchObject([
    { modified: ["sub/lib.c"], added: ["nested/new.c"] },
  ]);
});

test("a project in a subfolder obeys the repository's rules, and sees nothing beside it", async () => {
  const repository = project({ files: { ".gitignore": "*.log\n", "api/a": "" }, git: true });
  const web = repository.at(repository.path("web"));
  web.register({ tasks: TASKS });
  web.writeAll(emptyFiles("src/a", "debug.log"));

  await repository.ok("-C", "web/src", "run");

  expect(inputsOf(web, "t")).toEqual(["src/a"]);
  expect(await web.verdict("t", { env: { PATH: temporaryFolder() } })).toBe("passed");
});

test.each(["scratch/", "scratch/*", "*"])(
  "a root that git ignores with %s reads its own .gitignore",
  async (rule) => {
    const repository = project({ files: { ".gitignore": `${rule}\n` }, git: true });
    const p = repository.at(repository.path("scratch"));
    p.register({ tasks: TASKS });
    p.writeAll({ ...emptyFiles("a", "b.log"), ".gitignore": "*.log\n" });

    await p.ok("run");

    expect(inputsOf(p, "t")).toEqual([".gitignore", "a"]);
  },
);

test("where core.fileMode is false, the executable bit is git's", async () => {
  const p = project({ tasks: TASKS, files: emptyFiles("tool.sh"), git: true });
  p.git("config", "core.fileMode", "false");
  await p.ok("run");

  chmodSync(p.path("tool.sh"), 0o755);
  expect(await p.verdict("t")).toBe("passed");
  p.git("update-index", "--chmod=+x", "tool.sh");
  expect(await p.verdict("t")).toBe("pending inputs-changed");
});

test("a root that is reached through a link is the same project", async () => {
  const p = project({ tasks: TASKS, files: { a: "" }, git: true });
  symlinkSync(p.root, join(p.home, "alias"));

  await p.ok("-C", join(p.home, "alias"), "run");

  expect(await p.verdict("t")).toBe("passed");
});
