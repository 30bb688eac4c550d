import { describe, expect, test } from "vitest";
import { init } from "../../src/init/init.ts";
import { KIND_PATTERNS } from "../../src/inputs/file-kinds.ts";
import { Scan } from "../../src/inputs/scan.ts";
import { findSuspects } from "../../src/inputs/suspects/find.ts";
import { parseRegistry } from "../../src/registry/load.ts";
import { project } from "../support/project.ts";

const TRACKED = [
  ...["a.json", "setup.py", "Makefile", "README.md", "docs/a.md", "config/default.json"],
  ...["src/a.js", "src/b.ts", "src/b.test.ts", "src/deep/c.ts", "lib/x.py", "data/1.csv"],
  ...["app/[id]/page.tsx", "app/(shop)/cart.tsx", "my notes/a, b.txt", ".env.example"],
  ...["pkg/src/p.ts", "pkg/tool.cfg", "pkg/pom.xml", "empty/.gitkeep"],
];
const IGNORED = [".env.local", "config/local.json", "pkg/dist/p.js", "src/.DS_Store"];

function repository() {
  const files = Object.fromEntries([...TRACKED, ...IGNORED].map((path) => [path, ""]));
  files[".gitignore"] = "/state.json*\n/evidence/\n.env.local\nlocal.json\ndist/\n.DS_Store\n";
  const p = project({ files, tasks: {}, git: true });
  p.write("src/debug.log", "");
  return p;
}

async function suspectsIn(p, { exclude, ...task }) {
  const registry = parseRegistry(
    JSON.stringify({ exclude, tasks: { t: { argv: ["true"], ...task } } }),
  );
  const subject = { root: p.root, registry, env: p.env };
  return findSuspects(subject, new Scan(subject), [...registry.tasks.values()]);
}

/** The keys, with the last entry of the suspect's list replaced as advised. */
function mended(keys, { key, replacement }) {
  const result = { ...keys, [key]: keys[key].slice(0, -1) };
  for (const [name, entries] of Object.entries(replacement)) {
    result[name] = [...(result[name] ?? []), ...entries];
  }
  if (result.files?.length === 0) delete result.files;
  return result;
}

const files = (...entries) => ({ files: entries });

test("each habit of another tool gets the entry as it should be, which then draws no warning", async () => {
  const p = repository();
  for (const [keys, replacement] of [
    // The shell, and the glob libraries.
    [files("**/*.{js, ts}"), files("**/*.{js,ts}")],
    [files("src/*.{ js, rs }"), files("src/*.{js,rs}")],
    [files("app/[id]/*.{tsx, ts}"), files("app/[id]/*.{tsx,ts}")],
    [files("src/*.{ts}"), files("src/*.ts")],
    [files("src/*.{js|ts}"), files("src/*.{js,ts}")],
    [files("src/*.{js,ts"), files("src/*.{js,ts}")],
    [files("data/{1..3}.csv"), files("data/{1,2,3}.csv")],
    [files("data/[0-9].csv"), files("data/?.csv")],
    [files("[Mm]akefile"), files("{M,m}akefile")],
    [files("src/*.[jt]s"), files("src/*.{j,t}s")],
    [files("src/*.@(js|ts)"), files("src/*.{js,ts}")],
    [files("src/!(*.test).ts"), files("src/*.ts", "!src/*.test.ts")],
    [files("src/**.ts"), files("src/**/*.ts")],
    [files("src lib"), files("src", "lib")],
    [files("src/**,lib/**"), files("src/**", "lib/**")],
    [files("src "), files("src")],
    [files("'src/**'"), files("src/**")],
    [files("$PWD/src"), files("src")],
    [files("app/\\[id\\]"), files("app/[id]")],
    [files("my\\ notes"), files("my notes")],
    [files("src/.*\\.ts$"), files("src/**/*.ts")],
    [files("src/..."), files("src/**")],
    [files("SRC/*.TS"), files("src/*.ts")],
    [files("src", ":!src/deep"), files("!src/deep")],
    // .gitignore
    [files("*.py"), files("**/*.py")],
    [files("src", "!*.test.ts"), files("!**/*.test.ts")],
    [{ exclude: ["*.log"] }, { exclude: ["**/*.log"] }],
    [files("src", "!src/deep", "src/deep/*.ts"), { optionalFiles: ["src/deep/*.ts"] }],
    [{ optionalFiles: ["!docs"] }, files("!docs")],
    // Turborepo
    [{ cwd: "pkg", ...files("$TURBO_DEFAULT$") }, files("pkg/**")],
    [files("$TURBO_ROOT$/a.json"), files("a.json")],
    [files("src", "$NODE_ENV"), { env: ["NODE_ENV"] }],
    [{ cwd: "pkg", ...files("tool.cfg") }, files("pkg/tool.cfg")],
    [{ cwd: "pkg", ...files("src/**") }, files("src/**", "pkg/src/**")],
    [{ cwd: "pkg", outputs: ["dist/**"] }, { outputs: ["pkg/dist/**"] }],
    [files(".env*"), { files: [".env*"], optionalFiles: [".env.local"] }],
    [files("config/*.json"), { files: ["config/*.json"], optionalFiles: ["config/local.json"] }],
    [{ optionalFiles: ["*/dist/**"] }, { optionalFiles: ["pkg/dist/**"] }],
    // Nx
    [{ cwd: "pkg", ...files("{projectRoot}/**/*") }, files("pkg/**/*")],
    [files("{workspaceRoot}/a.json"), files("a.json")],
    [files("src", "^production"), files("**")],
    [files("src", "!**/?(*.)+(spec|test).[jt]s?(x)"), files("!**/{,*.}{spec,test}.{j,t}s{,x}")],
    // What hides a tracked source, and what would if it were mended.
    [{ exclude: ["lib"] }, {}],
    [{ outputs: ["src/a.js"] }, { allowRewrite: ["src/a.js"] }],
    [
      { outputs: ["config"] },
      { outputs: ["config", "!config/default.json"], allowRewrite: ["config/default.json"] },
    ],
    [{ exclude: ["**/*.{tmp, py}"] }, {}],
  ]) {
    const label = JSON.stringify(keys);
    const suspects = await suspectsIn(p, keys);
    expect
      .soft(
        suspects.map((suspect) => suspect.replacement),
        label,
      )
      .toEqual([replacement]);
    if (suspects[0]) expect.soft(await suspectsIn(p, mended(keys, suspects[0])), label).toEqual([]);
  }
});

test("an entry that does what it says draws no warning", async () => {
  const p = repository();
  for (const keys of [
    {},
    files("app/[id]", "app/(shop)/**", "app/[id]/*.tsx", "my notes/a, b.txt", "my notes"),
    files("**", "!(shop)", "!app/(shop)", "!**/*.orig", "!*.md", "!**/* copy*", "!LICENSE"),
    files("*.json", "src/*.ts", "src/*", "**/*.js", "**/*.{ts,tsx}"),
    files("lib", "*.py"),
    files("*.py", "!lib"),
    files("!**/*.test.ts", "src"),
    { files: ["src"], optionalFiles: ["app/[slug]/**", "{name}.json", "production", "go.sum"] },
    { files: [".env*", "!.env.local"] },
    // What `audit --apply` leaves out.
    files("**", ...Object.values(KIND_PATTERNS).flatMap((kind) => kind.map((it) => `!${it}`))),
    { cwd: "pkg", files: ["pkg", "a.json"], outputs: ["pkg/dist"] },
    { exclude: ["**/*.log", "coverage", "deep", "docs", "empty"] },
    { files: ["data"], outputs: ["src/a.js"] },
  ]) {
    expect.soft(await suspectsIn(p, keys), JSON.stringify(keys)).toEqual([]);
  }
});

test("what init writes draws no warning", async () => {
  const scripts = { build: "tsc --outDir dist", test: "vitest run --coverage" };
  const p = project({
    git: true,
    files: {
      ".gitignore": ".envrc\nlocal.json\n",
      ".envrc": "",
      "local.json": "",
      "package.json": JSON.stringify({ workspaces: ["packages/*"] }),
      "packages/a/package.json": JSON.stringify({ name: "a", scripts }),
      "packages/a/src/coverage/a.ts": "",
      "tools/package.json": JSON.stringify({ scripts }),
      "tools/src/b.ts": "",
    },
  });

  await init(p.root, p.env, { workspaces: true });

  const registry = parseRegistry(p.read("checks/registry.json"));
  const subject = { root: p.root, registry, env: p.env };
  expect(registry.tasks.size).toBeGreaterThan(2);
  expect(await findSuspects(subject, new Scan(subject), [...registry.tasks.values()])).toEqual([]);
});

describe("the finding", () => {
  const check = { argv: ["true"], files: ["**/*.{js, ts}"] };
  const messagesOf = ({ json }) => json.findings.map(({ code, message }) => `${code} ${message}`);

  test("warns in run, inspect and verify, and following it brings the files in", async () => {
    const p = project({ files: { "a.js": "", "b.ts": "" }, tasks: { t: check }, git: true });
    const warning = [
      expect.stringMatching(/^suspect-pattern .* Write it as "\*\*\/\*\.\{js,ts\}"$/),
    ];

    for (const command of ["run -q", "inspect t", "verify", "verify --rev HEAD"]) {
      expect(messagesOf(await p.ok(...command.split(" "), "--json")), command).toEqual(warning);
    }
    expect(messagesOf(await p.ok("status", "--json"))).toEqual([]);
    expect((await p.cli("verify", "--strict")).code).toBe(1);
    await p.ok("verify", "--strict", "--allow", "suspect-pattern:t");

    const [, entry] = /Write\s+it\s+as\s+"(.*)"/.exec((await p.ok("inspect", "t")).stdout);
    p.register({ tasks: { t: { ...check, files: [entry] } } });
    expect(messagesOf(await p.ok("run", "-q", "--json"))).toEqual([]);
    p.write("b.ts", "edited");
    expect(await p.verdict("t")).toBe("pending inputs-changed");
  });

  test("names a source that a pattern for reports hides from every task", async () => {
    const suspects = await suspectsIn(repository(), { expect: { junit: "**/*.xml" } });

    expect(suspects).toMatchObject([
      { key: "expect.junit", suspicion: { paths: ["pkg/pom.xml"] } },
    ]);
  });

  test.each([
    ["/src", "."],
    ["../src", "pkg"],
  ])("gives way to an error that spells %s from the root", async (entry, cwd) => {
    const tasks = { t: { argv: ["true"], cwd, files: [entry] } };
    const p = project({ files: { "src/a": "", "pkg/a": "" }, tasks });

    expect((await p.cli("run")).stderr).toContain('such as "src".');
  });
});
