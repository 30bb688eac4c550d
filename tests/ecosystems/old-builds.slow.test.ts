import { spawnSync } from "node:child_process";
import { rmSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { lacks } from "../support/cli.ts";
import { project } from "../support/project.ts";

const MAIN = '#include "a.h"\nint main(void) { return RESULT; }\n';
const cmake = (text) => `cmake_minimum_required(VERSION 3.20)\nproject(a C)\n${text}\n`;
const CMAKE_PROJECT = {
  "CMakeLists.txt": cmake(
    'option(BROKEN "" OFF)\nadd_executable(a a.c)\nif(BROKEN)\ntarget_compile_definitions(a PRIVATE BROKEN)\nendif()\ninclude(tests.cmake)',
  ),
  "tests.cmake": "enable_testing()\nadd_test(NAME a COMMAND a)\n",
  "a.c": "int main(void) {\n#ifdef BROKEN\nreturn 1;\n#endif\nreturn 0; }\n",
};
const POM = `<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId><version>1</version>
<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies></project>`;

const replace = (path, from, to) => (p) => p.write(path, p.read(path).replace(from, to));

function backdated(path, from, to) {
  return (p) => {
    replace(path, from, to)(p);
    utimesSync(p.path(path), 1e9, 1e9);
  };
}

async function verified(files) {
  const p = project({ files, git: true });
  // Toolchains find their programs and caches through these.
  p.env = { ...process.env, ...p.env, HOME: process.env.HOME };
  await p.ok("init");
  await p.ok("run");
  return p;
}

test.for([
  [
    "a header that the Makefile does not know is broken",
    ["make", "--version"],
    {
      Makefile: ".PHONY: test\ntest: a\n\t./a\na: a.o\n",
      "a.c": MAIN,
      "a.h": "#define RESULT 0\n",
    },
    replace("a.h", "0", "1"),
  ],
  [
    "a source that only `make all` compiles is broken",
    ["make", "--version"],
    {
      Makefile: ".PHONY: all test\nall: a\ntest:\n\t./a\na: a.o\n",
      "a.c": "int main(void) { return 0; }\n",
    },
    replace("a.c", "0", "1"),
  ],
  [
    "a CMake option's default is flipped",
    ["cmake", "--version"],
    CMAKE_PROJECT,
    replace("CMakeLists.txt", "OFF", "ON"),
  ],
  [
    "CMake's tests are removed",
    ["cmake", "--version"],
    CMAKE_PROJECT,
    (p) => p.write("tests.cmake", ""),
  ],
  [
    "a Meson option's default is flipped",
    ["meson", "--version"],
    {
      "meson.build":
        "project('a', 'c')\ntest('a', executable('a', 'a.c', c_args: '-DRESULT=' + get_option('result')))\n",
      "meson_options.txt": "option('result', type: 'string', value: '0')\n",
      "a.c": "int main(void) { return RESULT; }\n",
    },
    replace("meson_options.txt", "'0'", "'1'"),
  ],
  [
    "a Rust file is replaced by an older one",
    ["cargo", "--version"],
    {
      "Cargo.toml":
        '[package]\nname = "a-b"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n',
      "src/lib.rs": "#[test]\nfn a() { assert_eq!(1, 1); }\n",
    },
    backdated("src/lib.rs", "1, 1", "1, 2"),
  ],
  [
    "a file that a recipe's Go test reads through a child is changed",
    ["go", "version"],
    {
      Makefile: ".PHONY: test\ntest:\n\tgo test ./...\n",
      "go.mod": "module a\n",
      "check.sh": "exit 0\n",
      "a_test.go":
        'package a\nimport ("os/exec"; "testing")\nfunc TestA(t *testing.T) { if exec.Command("sh", "check.sh").Run() != nil { t.Fail() } }\n',
    },
    replace("check.sh", "0", "1"),
  ],
])("it is red when %s", { timeout: 300_000 }, async ([, probe, files, breakIt], { skip }) => {
  skip(lacks(...probe));
  const p = await verified(files);
  expect(p.git("status", "--porcelain")).not.toContain("build-checkpoint");

  breakIt(p);

  const { json } = await p.cli("run", "--json");
  expect(json.tasks.find(({ name }) => name === "test").status).toBe("failed");
});

test("an ordinary edit compiles only its own file", { timeout: 120_000 }, async ({ skip }) => {
  skip(lacks("make", "--version"));
  const p = await verified({
    Makefile: ".PHONY: test\ntest: a\n\t./a\na: a.o b.o\n",
    "a.c": "int main(void) { return 0; }\n",
    "b.c": "int b;\n",
  });

  p.write("b.c", "int b = 1;\n");
  await p.ok("run");

  expect(p.read("evidence/test.log").match(/\w\.c/g)).toEqual(["b.c"]);
});

test("a lockfile that git ignores is made before any check sees it", { timeout: 120_000 }, async ({
  skip,
}) => {
  skip(lacks("cargo", "fmt", "--version"));
  const p = await verified({
    ".gitignore": "Cargo.lock\n",
    "Cargo.toml":
      '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n',
    "rustfmt.toml": "",
    "src/lib.rs": "#[test]\nfn a() {}\n",
  });
  expect((await p.status("fmt")).status).toBe("passed");
});

test("it is red when a Maven resource is deleted", { timeout: 300_000 }, async ({ skip }) => {
  const files = {
    "pom.xml": POM,
    ".mvn/maven.config": "-o",
    "src/main/resources/a.txt": "",
    "src/test/java/ATest.java":
      'public class ATest { @org.junit.Test public void a() { org.junit.Assert.assertNotNull(getClass().getResource("/a.txt")); } }',
  };
  // Offline, it needs Maven's plugins and JUnit in the local repository.
  skip(spawnSync("mvn", ["-q", "test"], { cwd: project({ files }).root }).status !== 0);
  const p = await verified(files);

  rmSync(p.path("src/main/resources/a.txt"));

  expect((await p.cli("run", "--json")).json.tasks[0]).toMatchObject({
    status: "failed",
    run: { tests: { failed: 1 } },
  });
});
