import { expect, test } from "vitest";
import { project } from "../support/project.ts";
import { plan, workflow } from "./plan.ts";

test("a target that only links the test program does not stand for the one that runs it", async () => {
  const Makefile = ".PHONY: test\nbin/test: t.o\n\tcc $^ -o $@\ntest: bin/test\n\t@./$<\n";
  const { commands } = await plan({ Makefile, "t.c": "", ...workflow(["make bin/test"]) });
  expect(commands).toContain("test: make test");
});

test("where `test` only links, `all` is registered if it runs the program", async () => {
  const files = { Makefile: "test: t.o\n", "t.c": "" };
  expect((await plan(files)).warnings).toEqual([expect.stringMatching(/None of .* runs tests/)]);
  const Makefile = `${files.Makefile}.PHONY: all\nall: test\n\t./test\n`;
  expect((await plan({ ...files, Makefile })).commands).toContain("all: make all");
});

test("without CI, one of two build systems runs the tests", async () => {
  const Makefile = ".PHONY: test\ntest:\n\tcc -o t t.c && ./t\n";
  const { commands } = await plan({ Makefile, "t.c": "", "meson.build": "test('t', t)" });
  expect(commands.filter((command) => command.includes("make"))).toEqual([]);
});

test("nor is a test of the other system left without its build", async () => {
  const Makefile = ".PHONY: all test\nall: t\nt: t.c\n\tcc -o t t.c\ntest:\n\t./t\n";
  const { commands } = await plan({ Makefile, "t.c": "", "meson.build": "test('t', t)" });
  expect(commands.filter((command) => command.includes("make"))).toEqual([]);
});

test("a program that the check builds in bin/ is no part of its environment", async () => {
  const p = project({
    files: {
      Makefile: "APP = bin/app\n.PHONY: test\ntest:\n\tsh cc.sh -o $(APP)\n\t./$(APP)\n",
      "cc.sh": 'mkdir -p bin && printf "#!/bin/sh\\n" > "$2" && chmod +x "$2"\n',
      ".gitignore": "bin\n",
    },
    git: true,
  });
  await p.ok("init");
  await p.ok("run");
  await p.ok("verify");
});

test.each([
  ["test-setup", "pyenv install -s 3.9.1", /installs/],
  ["test-setup", "./prepare", /"setup" marks it/],
  ["check", "absent dist/*", /absent is not installed/],
])("`make %s` with `%s` is only listed", async (name, recipe, reason) => {
  const Makefile = `.PHONY: test ${name}\ntest:\n\tsudo true\n${name}:\n\t${recipe}\n`;
  const { reasons } = await plan({ Makefile, ...workflow([`make ${name}`]) });
  expect(reasons[name]).toMatch(reason);
});

test("objects are generated files also above the Makefile that compiles them", async () => {
  const makefile = "obj = $(patsubst %.c,%.o,$(wildcard ../*.c))\ntest: $(obj)\n\t./run\n";
  const { excluded } = await plan({ "a.h": "", "a.c": "", "test/makefile": makefile });
  expect(excluded).toContain("**/*.o");
});

test.each([
  ["test", "check"],
  ["check", "test"],
])("`%s: %s` runs the suite once, though neither is phony", async (alias, original) => {
  const Makefile = `t: t.c\n\tcc -o t t.c\n${alias}: ${original}\n${original}: t\n\t./t\n`;
  expect((await plan({ Makefile, "t.c": "" })).commands).toEqual(["test: make test"]);
});
