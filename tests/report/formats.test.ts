import fc from "fast-check";
import { SaxesParser } from "saxes";
import { describe, expect, test } from "vitest";
import { renderReport } from "../../src/render/report/index.ts";
import { diffsByFile, limited } from "../../src/report/diff.ts";
import { counts, judgeReport } from "../test-results/examine.ts";
import { commandsIn } from "./runner.ts";
import { HOSTILE, sampleReport, sampleTask } from "./sample.ts";

const PIECES = [
  "`",
  "```",
  "\n",
  "\r",
  " ",
  "|",
  "\\",
  '"',
  ",",
  "<EVIL>",
  "@EVIL",
  "*EVIL*",
  "1.",
];
const hostileTexts = fc.array(fc.constantFrom(...PIECES), { maxLength: 12 }).map((p) => p.join(""));

/** What a CommonMark parser would leave to be interpreted: all but fenced blocks and code spans. */
function outsideCode(markdown) {
  const lines = [];
  let fence = "";
  for (const line of markdown.split(/\r\n?|\n/)) {
    const [, ticks = "", rest] = /^ {0,3}(`{3,})([^`]*)$/.exec(line) ?? [];
    if (fence === "" && ticks === "") lines.push(line);
    else if (fence === "") fence = ticks;
    else if (ticks.length >= fence.length && rest.trim() === "") fence = "";
  }
  expect(fence).toBe("");
  const cells = lines.flatMap((line) => (line.startsWith("|") ? line.split(/(?<!\\)\|/) : line));
  return cells.map((cell) => cell.replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, "")).join("\n");
}

describe("Markdown", () => {
  test("outside text is only ever code", () => {
    const staysText = (text) => {
      const rest = outsideCode(renderReport(sampleReport(text), "md"));
      // A plain word may stand in a sentence, since it means nothing to Markdown.
      expect(rest.replace(/(?<= )EVIL(?= )/g, "")).not.toMatch(/EVIL|`/);
    };
    staysText(HOSTILE);
    fc.assert(fc.property(hostileTexts, staysText), { seed: 1, numRuns: 150 });
  });

  test("it fits a pull request however large the project, and counts what it leaves out", () => {
    const text = "long 長 ".repeat(40);
    const paths = Array.from({ length: 5000 }, (_, n) => `src/file-${n}.ts`);
    const tasks = Array.from({ length: 400 }, (_, n) =>
      sampleTask(`t${n}`, n < 200 ? "passed" : "pending", { text }),
    );
    const failing = sampleTask("last", "failed");
    failing.log.text = `${"x".repeat(30_000)}\n${"filler\n".repeat(1000)}the very end\n`;
    const report = sampleReport(text, {
      tasks: [...tasks, failing],
      uncommitted: paths,
      diff: paths.map((path) => `diff --git a/${path} b/${path}\n+${text}\n`).join(""),
    });
    report.base.changedFiles = paths.map((path, n) => ({
      path,
      change: "added",
      coveredBy: n === 4999 ? [] : ["t1"],
      needsCheck: true,
    }));

    const markdown = renderReport(report, "md");

    expect(Buffer.byteLength(markdown)).toBeLessThanOrEqual(60_000);
    expect(Buffer.byteLength(markdown)).toBeGreaterThan(55_000);
    expect(markdown).toContain("NOT VERIFIED: 200 of 401 required checks hold");
    expect(markdown).toContain("- `last` **failed**");
    expect(markdown).toContain("the very end");
    expect(markdown).toContain("| `src/file-4999.ts` | added | ⚠️ **no check** |");
    const listed = markdown.match(/^- `src\/file-/gm).length;
    expect(markdown).toContain(`_Left out for length: ${5000 - listed} files of 5000._`);
    expect(outsideCode(markdown).split("<details").length).toBe(
      markdown.split("</details>").length,
    );
  });
});

describe("JUnit", () => {
  const tallyOf = async (report) =>
    (await judgeReport("junit", renderReport(report, "junit"))).tests;
  const only = (tasks, ok) => sampleReport("text", { tasks, ok, findings: [] });

  test.each([
    ["passed", true, { passed: 1 }],
    ["failed", true, { failed: 1 }],
    ["pending", true, { errored: 1 }],
    ["unverified", true, { errored: 1 }],
    ["running", true, { errored: 1 }],
    ["failed", false, { failed: 1 }],
    ["pending", false, { skipped: 1 }],
  ])("our reader takes %s (demanded: %s) as %j", async (status, demanded, expected) => {
    const isOk = status === "passed" || !demanded;
    const report = only([sampleTask("t", status, { demanded })], isOk);
    expect(await tallyOf(report)).toEqual(counts(expected));
  });

  test("a shut gate is red, though no task is", async () => {
    const optional = sampleTask("t", "passed", { demanded: false });
    expect(await tallyOf(only([optional], false))).toEqual(counts({ passed: 1, errored: 1 }));
    const withFindings = sampleReport("text", { tasks: [sampleTask("t", "passed")] });
    expect(await tallyOf(withFindings)).toEqual(counts({ passed: 1, failed: 1, skipped: 2 }));
  });

  test("a strict parser accepts it, and finds outside text as text", () => {
    const elements = new Set();
    let text = "";
    const parser = new SaxesParser();
    parser.on("opentag", ({ name }) => elements.add(name));
    parser.on("text", (more) => {
      text += more;
    });

    parser.write(renderReport(sampleReport(HOSTILE), "junit")).close();

    expect([...elements].sort().join(" ")).toBe(
      "error failure properties property skipped system-out testcase testsuite testsuites",
    );
    expect(text).toContain("<script>EVIL</script>");
    expect(text).toContain("\\x00\\x07\\x1b[31mEVIL\\u202e\ufffd\\udc80");
  });
});

test("a diff keeps to its limits, and still names every file", () => {
  const file = (name, size) => `diff --git a/${name} b/${name}\n+${"x".repeat(size)}\n`;
  const large = Array.from({ length: 9 }, (_, n) => file(n, 1_000_000));

  const { diff, diffTruncated } = limited(
    [file("huge", 2 ** 20), ...large, file("small", 1)].join(""),
  );

  expect(diffTruncated).toBe(true);
  expect(diffsByFile(diff).map((text) => text.includes("\\ Left out for length"))).toEqual([
    true,
    ...Array(8).fill(false),
    true,
    false,
  ]);
  expect(limited(large[0])).toEqual({ diff: large[0], diffTruncated: false });
});

test.each(["md", "html", "json", "junit"])("%s holds no control character", (format) => {
  const output = renderReport(sampleReport(HOSTILE), format);
  expect(output.replace(/[\n\t]/g, "")).not.toMatch(/[\p{Cc}\p{Cs}\u202e]/u);
});

test.each(["html", "json", "junit"])("%s can be printed in CI as it is", (format) => {
  expect(commandsIn(renderReport(sampleReport(HOSTILE), format))).toEqual([]);
});
