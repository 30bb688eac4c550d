import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { inSandbox } from "../../tests/compatibility/interface/sandbox.js";

const VARIABLES = { MODE: "strict", PIN: "made-up-value" };

// Every key that goes into a fingerprint is used.
const REGISTRY = {
  tasks: {
    build: {
      argv: ["sh", "-c", "mkdir -p out; cp src/a.txt out/; echo built"],
      files: ["src"],
      outputs: ["out"],
    },
    "test:unit": {
      argv: ["sh", "test.sh"],
      cwd: "src",
      files: ["src/**", "!**/*.orig"],
      optionalFiles: [".env"],
      allowRewrite: ["src/a.txt"],
      normalizeEol: true,
      env: ["MODE", "PIN", "UNSET"],
      setEnv: { LEVEL: "2" },
      tools: ["./tool"],
      needs: ["build"],
      expect: { output: "ok 1", forbid: "panic", tap: true, maxSkipped: 0 },
    },
    회귀: { argv: ["sh", "-c", "echo 2 is not 3; exit 7"], required: false },
  },
  profiles: { quick: ["build"] },
  exclude: ["out"],
  secrets: ["PIN"],
};

/** What the build in `dist` stores in a project that is in use, and in one that `init` set up. */
export async function recordStoredData(dist) {
  const inUse = await inSandbox(dist, useProject);
  return { ...inUse, initialized: await inSandbox(dist, initializeProject) };
}

function useProject(sandbox) {
  const { home, cwd, env, exec, write } = sandbox;
  Object.assign(env, VARIABLES);
  write("checks/registry.json", JSON.stringify(REGISTRY, null, 2));
  write(".gitignore", "/state.json\n/evidence/\n");
  write("src/a.txt", "one\r\n");
  write("src/test.sh", "echo 1..2; echo ok 1; echo ok 2\n");
  write("src/tool", "#!/bin/sh\n", 0o755);

  expectExit(0, sandbox, "add", "lint", "--files", "src", "--", "true");
  expectExit(0, sandbox, "disable", "lint", "--guide");
  expectExit(7, sandbox, "run", "--all", "--sign", "../key");
  expectExit(2, sandbox, "run", "unknown");
  expectExit(0, sandbox, "note", "Only the regression is left.");
  expectExit(0, sandbox, "push");
  const ref = "refs/checkpoint/evidence";
  exec("git", "-C", "../remote.git", "bundle", "create", "../evidence.bundle", ref);

  return {
    env: VARIABLES,
    executables: ["src/tool"],
    signers: `release@example.com ${readFileSync(join(home, "key.pub"), "utf8")}`,
    evidenceBundle: readFileSync(join(home, "evidence.bundle"), "base64"),
    files: filesIn(cwd),
  };
}

function initializeProject(sandbox) {
  const manifest = { name: "shop", version: "1.0.0", scripts: { test: "sh test.sh" } };
  sandbox.write("package.json", JSON.stringify(manifest));
  sandbox.write("test.sh", "echo fine\n");
  // Or npm would ask its registry for a newer version of itself.
  sandbox.env.npm_config_update_notifier = "false";
  expectExit(0, sandbox, "init");
  expectExit(0, sandbox, "run");
  return filesIn(sandbox.cwd);
}

function expectExit(code, { checkpoint }, ...args) {
  const { status, stderr } = checkpoint(args);
  if (status !== code) throw new Error(`checkpoint ${args.join(" ")} exited ${status}: ${stderr}`);
}

function filesIn(root) {
  const paths = readdirSync(root, { recursive: true })
    .filter((path) => !/^(\.git|evidence\/\.local)\//.test(path))
    .filter((path) => statSync(join(root, path)).isFile())
    .sort();
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(root, path), "utf8")]));
}
