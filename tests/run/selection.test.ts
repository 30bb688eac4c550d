import { describe, expect, test } from "vitest";
import { project, sh } from "../support/project.ts";
import { PUPPET, puppets } from "../support/puppet.ts";

/** A check that notes its name outside the project, then does `script`. */
function noting(name, keys = {}, script = "true") {
  return { argv: sh(`echo ${name} >> ../launches; ${script}`), ...keys };
}

/** Runs the CLI, and tells which checks it launched. */
async function launching(p, ...args) {
  p.write("../launches", "");
  const result = await p.cli(...args);
  return Object.assign(result, { launched: p.read("../launches").split("\n").filter(Boolean) });
}

test("bare run executes what is due; names and --all execute regardless", async () => {
  const p = project({
    tasks: {
      test: noting("test", { files: ["src"], needs: ["build"] }),
      build: noting("build", { files: ["src"], required: false }),
      lint: noting("lint", { files: ["doc"] }),
      extra: noting("extra", { required: false }),
      deploy: noting("deploy", { required: false, manual: true }),
      off: noting("off", { required: false, enabled: false }),
    },
    files: { "src/a": "", doc: "" },
  });

  expect(await launching(p, "run")).toMatchObject({ code: 0, launched: ["build", "test", "lint"] });
  expect(await launching(p, "run")).toMatchObject({
    launched: [],
    lastLine: "VERIFIED: 2 of 2 required checks hold. Nothing was due.",
  });
  p.write("doc", "edited");
  expect(await launching(p, "run")).toMatchObject({ code: 0, launched: ["lint"] });
  expect(await launching(p, "run", "test", "build", "test")).toMatchObject({
    launched: ["build", "test"],
  });
  expect(await launching(p, "run", "--all")).toMatchObject({
    code: 0,
    launched: ["build", "test", "lint", "extra"],
  });
  expect(await launching(p, "run", "deploy")).toMatchObject({ code: 0, launched: ["deploy"] });
  expect(await launching(p, "run", "off")).toMatchObject({ code: 1, launched: [] });
});

test("a manual task never runs unless it is named, and the advice names it", async () => {
  const p = project({
    tasks: { seed: noting("seed", { manual: true }), e2e: noting("e2e", { needs: ["seed"] }) },
    files: { a: "" },
  });

  expect(await launching(p, "run")).toMatchObject({ code: 1, launched: [] });
  const refused = await launching(p, "run", "e2e", "--with-needs", "--json");
  expect(refused).toMatchObject({ code: 1, launched: [] });

  const advice = refused.json.tasks[0].next.split(" ").slice(1);
  expect(await launching(p, ...advice)).toMatchObject({ code: 0, launched: ["seed", "e2e"] });
});

test("independent tasks go on after a failure, unless --bail; the first exit code is kept", async () => {
  const p = project({
    tasks: {
      absent: ["no-such-program-anywhere"],
      first: noting("first", {}, "exit 3"),
      after: noting("after", { needs: ["first"] }),
      second: noting("second", {}, "exit 4"),
    },
    files: { a: "" },
  });

  expect(await launching(p, "run")).toMatchObject({ code: 3, launched: ["first", "second"] });
  expect(await launching(p, "run", "first", "second", "--bail")).toMatchObject({
    code: 3,
    launched: ["first"],
  });
});

describe("a prerequisite", () => {
  const chain = () =>
    project({
      tasks: {
        build: noting(
          "build",
          { files: ["src"], outputs: ["dist"] },
          "mkdir -p dist; cp src dist/out",
        ),
        test: noting("test", { files: ["spec"], needs: ["build"] }),
      },
      files: { src: "A", spec: "", ".gitignore": "dist\n" },
    });

  test("that does not hold now starts nothing, and leaves the record alone", async () => {
    const p = chain();
    await p.ok("run");
    const record = p.record("test");
    p.write("src", "B");

    const refused = await launching(p, "run", "test");

    expect(refused).toMatchObject({ code: 1, launched: [] });
    expect(refused.stdout).toContain("NOT_READY: build is pending");
    expect(refused.lastLine).toContain("Next: checkpoint run test --with-needs");
    expect(p.record("test")).toEqual(record);
    expect(await p.verdict("test")).toBe("pending prerequisite-changed prerequisite-not-passed");
    expect(await launching(p, "run", "test", "--with-needs")).toMatchObject({
      code: 0,
      launched: ["build", "test"],
    });
    expect(await launching(p, "run", "test", "--with-needs")).toMatchObject({
      code: 0,
      launched: ["test"],
    });
  });

  test("that passes from history has built nothing", async () => {
    const p = chain();
    await p.ok("run");
    p.write("src", "B");
    await p.ok("run", "build");
    p.write("src", "A");
    await p.ok("verify");

    const refused = await launching(p, "run", "test", "--json");

    expect(refused).toMatchObject({ code: 1, launched: [] });
    expect(refused.json).toMatchObject({
      ok: false,
      tasks: [
        {
          executed: false,
          refusal: { code: "NOT_READY" },
          next: "checkpoint run test --with-needs",
        },
      ],
    });
  });

  test("whose outputs have changed is built again", async () => {
    const p = chain();
    await p.ok("run");
    p.write("dist/out", "tampered");

    expect((await p.cli("run", "test")).stdout).toContain(
      "the outputs of build are not as it left them",
    );
    p.write("spec", "edited");
    expect(await launching(p, "run")).toMatchObject({ code: 0, launched: ["build", "test"] });
  });

  test("that stops being passed takes its dependents with it", async () => {
    const p = chain();
    await p.ok("run");

    p.remove("evidence/build.log");

    expect(await p.verdict("test")).toBe("pending prerequisite-not-passed");
  });
});

test("a pass that a later check voids is not reported as one", async () => {
  const p = project({
    tasks: {
      test: { argv: ["true"], files: ["code"] },
      format: { argv: sh("echo tidy > code"), files: ["style"] },
    },
    files: { code: "messy", style: "" },
  });

  const { code, json } = await p.cli("run", "--json");

  expect(code).toBe(1);
  expect(json.tasks.map(({ status }) => status)).toEqual(["pending", "passed"]);
});

test("a check that edits its own definition has not passed the new one", async () => {
  const p = project({
    tasks: { t: sh("cp ../other.json checks/registry.json") },
    files: { a: "", "../other.json": '{ "tasks": { "t": ["false"] } }' },
  });

  const { code, json } = await p.cli("run", "--json");

  expect([code, json.tasks[0].reasons[0].code]).toEqual([1, "definition-changed"]);
});

test("an older pass on today's files does not hide the failure that has just happened", async () => {
  const p = project({
    tasks: { t: sh('test "$(cat a)" = A || { printf A > a; exit 5; }') },
    files: { a: "A" },
  });
  await p.ok("run");
  p.write("a", "B");

  const { code, json } = await p.cli("run", "--json");

  expect([code, json.ok, json.tasks[0].status]).toEqual([5, false, "failed"]);
});

test("--jobs runs checks side by side, up to the limit, without mixing their lines", async () => {
  const p = project({
    tasks: { one: [...PUPPET, "one"], two: [...PUPPET, "two"], three: PUPPET },
    files: { a: "" },
  });
  const checks = await puppets(p);
  const runner = p.start("run", "--jobs", "2");
  const pair = [await checks.next(), await checks.next()];
  const [one, two] = pair.sort((a, b) => a.args[0].localeCompare(b.args[0]));

  await one.print("first ");
  await two.print("whole line\n");
  await runner.printed("two | whole line\n");
  await one.print("and second half\nno line break");
  expect(checks.launches).toBe(2);
  await Promise.all([one.exit(0), two.exit(0)]);
  await (await checks.next()).exit(0);

  const { code, stdout } = await runner.done;
  expect(code).toBe(0);
  expect(stdout.match(/^one \|.*/gm)).toEqual([
    "one | first and second half",
    "one | no line break",
  ]);
  expect(p.read("evidence/one.log")).toBe("first and second half\nno line break");
});

test("--jobs keeps the order across a prerequisite that is not run itself", async () => {
  const tasks = {
    last: noting("last", { needs: ["middle"] }),
    middle: noting("middle", { needs: ["first"] }),
    first: noting("first"),
  };
  const p = project({ tasks, files: { a: "" } });
  await p.ok("run");

  expect(await launching(p, "run", "last", "first", "--jobs", "2")).toMatchObject({
    code: 0,
    launched: ["first", "last"],
  });
});

test("--quiet prints nothing of a passing check, and the end of a failing one", async () => {
  const p = project({
    tasks: { good: sh("echo chatter"), bad: sh("seq 1000; exit 1") },
    files: { a: "" },
  });

  const { stdout } = await p.cli("run", "--quiet");

  expect(stdout).not.toContain("chatter");
  expect(stdout.match(/^\d+$/gm)).toEqual(Array.from({ length: 30 }, (_, n) => String(971 + n)));
});

test("--timeout overrides the registry's", async () => {
  const p = project({ tasks: { t: { argv: ["sleep", "60"], timeout: "1h" } }, files: { a: "" } });

  expect((await p.cli("run", "--timeout", "50ms")).code).toBe(124);
});
