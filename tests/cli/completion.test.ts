import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { COMMANDS } from "../../src/cli/commands/index.ts";
import { suggestionsFor } from "../../src/cli/completion.ts";
import { lacks, PROGRAM_FILE, start } from "../support/cli.ts";
import { project } from "../support/project.ts";

const registry = {
  tasks: { "test:unit": ["x"], "test:e2e": ["x"], lint: ["x"] },
  profiles: { quick: [] },
};

function inShell(...argv) {
  const p = project(registry);
  symlinkSync(PROGRAM_FILE, p.path("checkpoint"));
  return start(argv, { cwd: p.root, env: { ...p.env, PATH: `${p.root}:${p.env.PATH}` } }).done;
}

test.each([
  ["insp", ["inspect"]],
  ["run lint ", ["test:unit", "test:e2e"]],
  ["run --with", ["--with-needs"]],
  ["status --profile ", ["quick"]],
  ["add x --needs l", ["lint"]],
  ["add x -- l", []],
  ["run --jobs ", []],
  ["completion ", ["bash", "zsh"]],
])("after '%s' come %j", (line, suggestions) => {
  expect(suggestionsFor(["-C", project(registry).root, ...line.split(" ")], COMMANDS)).toEqual(
    suggestions,
  );
});

test.skipIf(lacks("bash", "--version"))("bash completes a name past its colon", async () => {
  const script = `eval "$(checkpoint completion bash)"
    COMP_LINE="checkpoint run test:u" COMP_POINT=21
    _checkpoint checkpoint u :; echo "\${COMPREPLY[@]}"`;
  expect(await inShell("bash", "-c", script)).toMatchObject({ stdout: "unit\n", stderr: "" });
});

test.skipIf(lacks("zsh", "--version"))("zsh is handed the task names", async () => {
  const script = `compdef() { : }; compadd() { print -l -- \${(P)2} }
    eval "$(checkpoint completion zsh)"
    words=(checkpoint run test:) CURRENT=3 PREFIX=test:; _checkpoint`;
  expect(await inShell("zsh", "-fc", script)).toMatchObject({
    stdout: "test:unit\ntest:e2e\n",
    stderr: "",
  });
});
