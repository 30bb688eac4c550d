import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { lacks } from "../support/cli.ts";
import { IGNORED, install, project, why, withPath } from "./support.ts";

/** The check starts `tool` by its name, as a test of a package's command line does. */
function withVirtualEnvironment() {
  const p = project({
    files: { ".gitignore": IGNORED, "pyproject.toml": "" },
    tasks: { test: [".venv/bin/python", "-m", "pytest"], other: ["tool"] },
  });
  install(p, "system", {
    tool: "#!/bin/sh\necho of the system\n",
    pytest: "#!/bin/sh\n",
    python3: "#!/bin/sh\n",
  });
  install({ home: p.root }, ".venv", {
    "pyvenv.cfg": "version = 3.12.1\n",
    "bin/python": "#!/bin/sh\ntool\n",
    "bin/tool": "#!/bin/sh\necho of the project\n",
  });
  return { p, shell: withPath(p, `${p.home}/system`) };
}

test("a check that starts in a virtual environment finds that environment's programs first", async () => {
  const { p, shell } = withVirtualEnvironment();
  await p.ok("run", shell);
  expect(p.read("evidence/test.log")).toBe("of the project\n");
  expect(p.read("evidence/other.log")).toBe("of the system\n");
  expect(await why(p, "other", shell)).toBe("");
});

test.skipIf(lacks("python3", "-m", "venv", "--help"))(
  "a registry that was written on Windows starts the same virtual environment here",
  async () => {
    const argv = [".venv/Scripts/python", "-c", "import sys; print(sys.prefix)"];
    const p = project({ tasks: { test: argv }, files: { ".gitignore": IGNORED } });
    execFileSync("python3", ["-m", "venv", "--without-pip", p.path(".venv")]);

    await p.ok("run");

    expect(p.read("evidence/test.log")).toBe(`${p.path(".venv")}\n`);
    const { parts } = p.record("test").environment;
    expect(parts).toContainEqual(expect.objectContaining({ location: ".venv/bin/python" }));
  },
);

test("a virtual environment hides none of the tools that a stored pass may rest on", async () => {
  const { p, shell } = withVirtualEnvironment();
  p.editRegistry(({ tasks }) => {
    tasks.test = { argv: [".venv/bin/python"], tools: ["tool"] };
    tasks.other = { argv: ["tool"], tools: ["tool"] };
  });
  await p.ok("run", shell);
  expect(p.read("evidence/test.log")).toBe("of the system\n");
  expect(p.record("test").basis.tools).toEqual(p.record("other").basis.tools);
});

test("without its virtual environment, a check is not taken to run on the system's Python", async () => {
  const { p, shell } = withVirtualEnvironment();
  await p.ok("run", "test", shell);
  p.remove(".venv");
  expect(await why(p, "test", shell)).toMatch(/python was \S+, is not found/);
  expect(await why(p, "test", shell)).not.toContain("system");
});
