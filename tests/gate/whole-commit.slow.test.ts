import { describe, expect, test } from "vitest";
import { project, sh } from "../support/project.ts";
import { PUPPET, puppets } from "../support/puppet.ts";

const noBad = (folder) => ({
  t: { argv: sh(`! grep -r --exclude=.git BAD ${folder}`), files: [folder] },
});

function addSubmodule(parent, child, path) {
  parent.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", child.root, path);
  parent.commit();
}

test("a commit whose nested submodule is absent is neither verified, run nor claimed", async () => {
  const middle = project({ git: true });
  addSubmodule(middle, project({ git: true, files: { a: "BAD" } }), "inner");
  const p = project({
    git: true,
    tasks: { ...noBad("lib"), other: { argv: ["true"], files: ["lib/.gitmodules"] } },
  });
  addSubmodule(p, middle, "lib");
  await p.ok("run");

  for (const choice of [["--rev", "HEAD"], ["--staged"]]) {
    const { json } = await p.cli("verify", ...choice, "--json");
    expect(json.tasks.map(({ status }) => status)).toEqual(["unverified", "passed"]);
    expect(json.next).toBe("git submodule update --init --recursive");
  }
  expect((await p.cli("run", "t", "--rev", "HEAD")).stdout).toContain(
    "lib/inner (the submodule is not checked out)",
  );
  expect((await p.ok("report", "--json")).json.uncommitted).toEqual(["lib/inner/"]);

  p.git("-c", "protocol.file.allow=always", "submodule", "update", "--init", "--recursive");
  expect((await p.cli("run", "t", "--rev", "HEAD")).stdout).toContain("lib/inner/a:BAD");
});

test("a submodule's sparse checkout does not stand for its commit", async () => {
  const p = project({ git: true, tasks: noBad("lib") });
  addSubmodule(p, project({ git: true, files: { "x/a": "", "y/a": "BAD" } }), "lib");
  p.git("-C", "lib", "sparse-checkout", "set", "x");
  await p.ok("run");
  const { json } = await p.cli("verify", "--rev", "HEAD", "--json");
  expect(json.tasks[0].reasons[0].message).toContain("sparse checkout");
  p.git(...json.nextStep.commands[0]);
  expect(p.read("lib/y/a")).toBe("BAD");
});

test("a report names the inputs that a sparse checkout leaves out, and no others", async () => {
  const p = project({
    git: true,
    files: { "src/x/f": "", "src/y/f": "BAD", "docs/d": "" },
    tasks: noBad("src"),
  });
  p.git("sparse-checkout", "set", "checks", "src/x");
  await p.ok("run");
  expect((await p.ok("report", "--json")).json.uncommitted).toEqual(["src/y/f"]);
});

test.each(["HEAD", "HEAD:src/a"])("git replace of %s hides nothing", async (object) => {
  const p = project({ git: true, files: { "src/a": "" }, tasks: noBad("src") });
  const good = p.git("rev-parse", object);
  await p.ok("run");
  p.write("src/a", "BAD");
  p.commit();
  p.git("replace", "-f", object, good);
  expect((await p.cli("verify", "--rev", "HEAD")).code).toBe(1);
});

test("a filter runs at the top of the work tree, as it does for git", async () => {
  const p = project({
    git: true,
    tasks: { t: { argv: ["grep", "plain", "src/n.bin"], files: ["src"] } },
  });
  p.write(
    "tools/smudge",
    '#!/bin/sh\ntest -x "$(git rev-parse --show-toplevel)/tools/smudge" && base64 -d\n',
    0o755,
  );
  for (const [key, value] of Object.entries({
    clean: "base64",
    smudge: "./tools/smudge %f",
    required: "true",
  }))
    p.git("config", `filter.coded.${key}`, value);
  p.writeAll({ ".gitattributes": "*.bin filter=coded\n", "src/n.bin": "plain\n" });
  p.commit();
  await p.ok("run", "--rev", "HEAD");
  await p.ok("verify", "--rev", "HEAD");
  await p.ok("verify");
});

describe("SIGTERM ends git and what git started", () => {
  const puppet = PUPPET.map((word) => `'${word}'`).join(" ");

  test.each(["verify", "run"])("%s --rev, in a filter", async (command) => {
    const p = project({
      git: true,
      files: { a: "", ".gitattributes": "a filter=slow\n" },
      tasks: { t: ["true"] },
    });
    const filters = await puppets(p);
    p.git("config", "filter.slow.smudge", `${puppet}; cat`);
    const running = p.start(command, "--rev", "HEAD");
    const filter = await filters.next();
    running.kill("SIGTERM");
    await filter.gone;
    expect(await running.done).toMatchObject({ code: 143, stderr: "" });
  });

  test("push, which then publishes nothing", async () => {
    const p = project({ git: true, tasks: { t: ["true"] } });
    await p.ok("run");
    const hooks = await puppets(p);
    p.git("init", "-q", "--bare", "../remote");
    p.write("../remote/hooks/pre-receive", `#!/bin/sh\n${puppet}\n`, 0o755);
    const running = p.start("push", "../remote");
    const hook = await hooks.next();
    running.kill("SIGTERM");
    await hook.gone;
    expect([(await running.done).code, p.git("ls-remote", "../remote")]).toEqual([143, ""]);
  });
});
