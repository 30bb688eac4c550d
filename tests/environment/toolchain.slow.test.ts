import { linkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sh } from "../support/project.ts";
import { install, program, project, why, withPath } from "./support.ts";

function twoNodes(p) {
  return ["22.3.0", "20.20.2"].map((version) =>
    install(p, `.nvm/versions/node/v${version}/bin`, { node: program(version) }),
  );
}

test("another node behind a #! line ends the pass, and going back brings it back", async () => {
  const p = project({ tasks: { test: ["./check"] } });
  p.write("check", "#!/usr/bin/env node\n", 0o755);
  const [newer, older] = twoNodes(p).map((folder) => withPath(p, folder));
  await p.ok("run", newer);

  expect(await p.verdict("test", older)).toBe("pending environment-changed");
  expect(await why(p, "test", older)).toBe("node was 22.3.0, is 20.20.2 (chosen by $PATH)");
  expect((await p.cli("verify", older)).code).toBe(1);
  expect((await p.ok("status", "-v", older)).stdout).toMatch(/ran on \S+ with node 22\.3\.0/);

  await p.ok("run", older);
  expect((await p.ok("run", newer)).lastLine).toContain("Nothing was due");
});

test("the same program in another folder keeps the pass", async () => {
  const p = project({ tasks: { test: ["tool"] } });
  const [one, other] = ["one", "other"].map((name) => install(p, name, { tool: program(1) }));
  await p.ok("run", withPath(p, one, other));
  expect(await p.verdict("test", withPath(p, other, one))).toBe("passed");

  const wrapper = install(p, "yarn--1-0.5", { tool: `#!/bin/sh\n\nexec "${one}/tool" "$@"\n` });
  expect(await p.verdict("test", withPath(p, wrapper))).toBe("passed");
});

test("a failure on one toolchain and a pass on another each stand, and are not flaky", async () => {
  const p = project({ tasks: { test: ["tool"] } });
  const good = withPath(p, install(p, "good", { tool: program(1) }));
  const bad = withPath(p, install(p, "bad", { tool: "#!/bin/sh\nexit 1\n" }));
  await p.cli("run", bad);
  await p.ok("run", good);
  await p.cli("run", "test", bad);

  expect((await p.ok("verify", "--strict", "--json", good)).json.findings).toEqual([]);
  expect(await p.verdict("test", bad)).toBe("failed exit-code");
});

const SHIM = '#!/bin/sh\nexec true "$@"\n';
const volta = (node) => JSON.stringify({ volta: { node } });

test.each([
  ["pyenv", "python", ".pyenv/shims", ".pyenv/versions/V/bin", ".python-version", (v) => v],
  [
    "asdf",
    "node",
    ".asdf/shims",
    ".asdf/installs/nodejs/V/bin",
    ".tool-versions",
    (v) => `nodejs ${v}`,
  ],
  [
    "mise",
    "node",
    "mise/shims",
    "mise/installs/node/V/bin",
    "mise.toml",
    (v) => `[tools]\nnode = "${v[0]}"`,
  ],
  ["Volta", "node", ".volta/bin", ".volta/tools/image/node/V/bin", "package.json", volta],
])("the program behind a shim of %s counts", async (_manager, name, shims, bin, file, pin) => {
  const p = project({ tasks: { test: { argv: [name], files: ["a"] } }, files: { a: "" } });
  for (const version of ["1.0.0", "2.0.0"]) {
    install(p, bin.replace("V", version), { [name]: program(version) });
  }
  const options = withPath(p, install(p, shims, { [name]: SHIM }));
  p.write(file, pin("1.0.0"));
  await p.ok("run", options);

  p.write(file, pin("2.0.0"));
  expect(await why(p, "test", options)).toBe(`${name} was 1.0.0, is 2.0.0 (chosen by ${file})`);
  p.write(file, pin("9.0.0"));
  expect(await p.verdict("test", options)).toBe("pending environment-changed");
});

test("rustup's choice counts, and not the way in which it was made", async () => {
  const p = project({ tasks: { test: ["cargo", "test"], pinned: ["cargo", "+stable"] } });
  const bin = install(p, ".cargo/bin", { rustup: SHIM });
  linkSync(join(bin, "rustup"), join(bin, "cargo"));
  symlinkSync("rustup", join(bin, "rustc"));
  for (const name of ["stable", "nightly", "nightly-2020-01-01"]) {
    const files = { "bin/cargo": program(name), "bin/rustc": program(name) };
    install(p, `.rustup/toolchains/${name}-x86_64-unknown-linux-gnu`, files);
  }
  const choose = (name) =>
    install(p, ".rustup", { "settings.toml": `default_toolchain = "${name}"` });
  const { env } = withPath(p, bin);
  choose("stable");
  await p.ok("run", { env: { ...env, RUSTUP_TOOLCHAIN: "nightly" } });

  expect(await why(p, "test", { env })).toMatch(
    /rustc was nightly-x86.*is stable.*\$RUSTUP_TOOLCHAIN/,
  );
  choose("nightly");
  expect(await p.verdict("test", { env })).toBe("passed");
  expect(await p.verdict("pinned", { env })).toBe("passed");
});

test.each([
  ["CC", "Makefile"],
  ["JAVA_HOME", "pom.xml"],
])("$%s counts in a project with a %s, and not elsewhere", async (name, file) => {
  const p = project({
    tasks: { inside: { argv: ["true"], cwd: "lib" }, outside: ["true"] },
    files: { [`lib/${file}`]: "" },
  });
  await p.ok("run", { env: { [name]: "/opt/one" } });
  expect(await why(p, "inside")).toContain(`$${name} was set, and is unset`);
  expect(await p.verdicts({ env: { [name]: "/opt/two" } })).toEqual({
    inside: "pending environment-changed",
    outside: "passed",
  });
});

test("a program that a shell script names counts", async () => {
  const p = project({ tasks: { test: ["sh", "t.sh"] }, files: { "t.sh": "node --test\n" } });
  const [newer, older] = twoNodes(p).map((folder) => withPath(p, folder));
  await p.ok("run", newer);
  expect(await why(p, "test", older)).toContain("node was 22.3.0, is 20.20.2");
});

test("a tool that is changed and put back while the check runs spoils the run", async () => {
  const argv = sh(
    'cp "$HOME/bin/tool" "$HOME/kept"; echo > "$HOME/bin/tool"; cat "$HOME/kept" > "$HOME/bin/tool"',
  );
  const p = project({ tasks: { test: { argv, tools: ["tool"] } } });
  const options = withPath(p, install(p, "bin", { tool: program(1) }));
  expect((await p.cli("run", options)).code).toBe(1);
  expect(await why(p, "test", options)).toBe("tool changed and changed back while it ran");
});

test("a hook looks at programs where they lie, whatever its own PATH", async () => {
  const p = project({ git: true, tasks: { test: { argv: ["node"], tools: ["tool"] } } });
  const [newer, older] = twoNodes(p);
  await p.ok("run", withPath(p, newer, install(p, "bin", { tool: program(1) })));
  const hook = async (event, id) => {
    const input = JSON.stringify({ session_id: id, cwd: p.root, stop_hook_active: false });
    return (await p.ok("hook", "claude", event, { input, ...withPath(p, older) })).json;
  };
  await hook("start", "one");
  expect(await hook("stop", "one")).toEqual({});

  install(p, ".nvm/versions/node/v22.3.0/bin", { node: program("patched") });
  expect(await hook("stop", "one")).toMatchObject({
    decision: "block",
    reason: expect.stringContaining("node changed"),
  });
});

test("trackEnvironment turns it off, which is a weakening and leaves no pass behind", async () => {
  const p = project({
    git: true,
    tasks: { test: { argv: ["node"], files: ["a"] } },
    files: { a: "" },
  });
  const [newer, older] = twoNodes(p).map((folder) => withPath(p, folder));
  await p.ok("run", newer);
  p.editRegistry(({ tasks }) => Object.assign(tasks.test, { trackEnvironment: false }));
  expect(await p.verdict("test", older)).toBe("passed");
  const { findings } = (await p.cli("verify", "--base", "main", "--json")).json;
  expect(findings).toMatchObject([
    { code: "weakened", message: expect.stringContaining("trackEnv") },
  ]);

  await p.ok("run", "test", older);
  expect(p.record("test").environment).toBeNull();
  p.git("checkout", "checks/registry.json");
  expect(await p.verdict("test", older)).toBe("pending environment-changed");
});
