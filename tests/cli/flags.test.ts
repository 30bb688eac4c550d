import { describe, expect, test } from "vitest";
import { COMMANDS } from "../../src/cli/commands/index.ts";
import { GLOBAL_OPTIONS, spelled } from "../../src/cli/options.ts";
import { isFlag, parseCommandLine } from "../../src/cli/parse.ts";
import { project } from "../support/project.ts";

const REFUSED = Symbol("refused");

/** What a command is handed. A flag left among the words is refused before it runs. */
function parse(...args) {
  const { command, read } = parseCommandLine(args, COMMANDS);
  try {
    const { words, options, globals } = read();
    if (!command || words.some(isFlag)) return REFUSED;
    return { command: command.name, words, values: { ...globals, ...options } };
  } catch (error) {
    if (error.code === "usage") return REFUSED;
    throw error;
  }
}

describe.each(COMMANDS)("every flag of $name", ({ name: command, options }) => {
  const all = Object.entries(command === "run" ? { ...GLOBAL_OPTIONS, ...options } : options);
  const defaults = parse(command).values;

  /** The same before and after the command's name, with the next word kept and nothing else set. */
  function expectRead(typed, name, value) {
    const values = { ...defaults, [name]: value };
    const expected = value === REFUSED ? REFUSED : { command, words: ["word"], values };
    expect(parse(command, ...typed, "word"), typed.join(" ")).toEqual(expected);
    expect(parse(...typed, command, "word"), typed.join(" ")).toEqual(expected);
  }

  const spellingsOf = (name, { alias }) => [spelled(name), ...(alias ? [`-${alias}`] : [])];

  test("that takes no value is on, off or refused", () => {
    for (const [name, { declaration }] of all.filter(([, { placeholder }]) => !placeholder)) {
      for (const flag of spellingsOf(name, declaration)) {
        expectRead([flag], name, true);
        expectRead([flag, flag], name, true);
        expectRead([`${flag}=true`], name, true);
        expectRead([`${flag}=false`], name, false);
        expectRead([flag, "true"], name, true);
        expectRead([flag, "false"], name, false);
        expectRead([`${flag}="true"`], name, true);
        for (const off of ["0", "no", "False", ""]) expectRead([`${flag}=${off}`], name, false);
        expectRead([flag, `--no-${name}`], name, false);
        for (const ending of ["=1", "=yes", "5", ".x"]) {
          expectRead([flag + ending], name, REFUSED);
        }
      }
      // As in the release, `-verbose` and `-help` begin with their own short form.
      expectRead([`-${name}`], name, declaration.alias === name[0] ? true : REFUSED);
      for (const typed of [`---${name}`, `--no-${name}=true`]) expectRead([typed], name, REFUSED);
    }
  });

  test("that takes a value gets it as typed, or is refused", () => {
    for (const [name, option] of all.filter(([, { placeholder }]) => placeholder)) {
      const meaning = (text) => {
        try {
          return option.read(text, name);
        } catch {
          return REFUSED;
        }
      };
      for (const flag of spellingsOf(name, option.declaration)) {
        for (const text of ['"ok"', "12", "3s", "md", "status", "- x"]) {
          expectRead([flag, text], name, meaning(text));
          // As in the release, quotes that no shell took off are dropped, except from prose.
          const dropsQuotes = flag.startsWith("--") && name !== "description";
          const meant = dropsQuotes ? text.replaceAll('"', "") : text;
          expectRead([`${flag}=${text}`], name, meaning(meant));
        }
        for (const typed of [[`${flag}=`], [flag, ""], [flag, "--json"], [flag, "--typo"]]) {
          expectRead(typed, name, REFUSED);
        }
        expect(parse(command, flag, "--", "x")).toBe(REFUSED);
      }
      expectRead([`--no-${name}`], name, REFUSED);
    }
  });
});

test.each([
  ["run -qj4", { quiet: true, jobs: 4 }],
  ["run -qj 4", { quiet: true, jobs: 4 }],
  ["-C.. status", { C: ".." }],
  ["-C/tmp status", { C: "/tmp" }],
  ["report -o./a.md", { output: "./a.md" }],
  ["add x --description=--json", { description: "--json", json: false }],
  ["--files inspect add", { files: true }],
])("%s", (line, values) => {
  expect(parse(...line.split(" ")).values).toMatchObject(values);
});

test("names and texts reach the project as they were typed", async () => {
  const p = project({
    files: { "a.txt": "" },
    tasks: { false: ["true"], other: ["false"] },
    profiles: { quick: ["false"] },
  });

  await p.ok("run", "-q", "false");
  expect((await p.ok("--profile", "quick", "verify", "--json")).json.tasks).toHaveLength(1);

  await p.ok("add", "help", '--description="ok"', "--", "true");
  expect(p.read("checks/registry.json")).toContain('"\\"ok\\""');
});

test("a run with no task to answer for has verified nothing", async () => {
  const { code, json } = await project({ tasks: {} }).cli("run", "--json");

  expect([code, json.ok]).toEqual([1, false]);
});
