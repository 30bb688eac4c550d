import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createChecker } from "../../src/capture/expect/index.ts";
import { XmlStream } from "../../src/test-results/xml.ts";
import { counts, folder, invalid, judgeFile, judgeReport, unmasked } from "./examine.ts";

const PASS = '<testcase name="adds"/>';
const SKIP = '<testcase name="later"><skipped/></testcase>';
const suite = (body, header = "") => `<testsuite name="cart" ${header}>\n${body}\n</testsuite>`;
const failing = (body) => suite(`<testcase name="café"><failure>${body}</failure></testcase>`);

describe("counting", () => {
  test.each([
    ["nested suites", suite(suite(PASS) + SKIP, 'tests="90"'), { passed: 1, skipped: 1 }],
    ["a status and no child", suite('<testcase status="failed"/>'), { failed: 1 }],
    [
      "what pytest.exit() cut short",
      suite('<testcase name="a"/><testcase time="0.000" />'),
      { passed: 1 },
    ],
    ["GoogleTest's skip", suite('<testcase status="run" result="skipped"/>'), { skipped: 1 }],
    ["an error under the suite", suite(`${PASS}<error/>`), { passed: 1, errored: 1 }],
    ["a failure in the header alone", suite(PASS, 'errors="2"'), { passed: 1, errored: 2 }],
    ["repeated headers", suite(suite("", 'failures="1"'), 'failures="1"'), { failed: 1 }],
    [
      "a pass on retry that the header counts",
      suite('<testcase name="a"><flakyFailure/></testcase>', 'failures="1"'),
      { passed: 1 },
    ],
    [
      "a failing todo that the header counts",
      suite('<testcase><skipped type="todo"/><failure/></testcase>', 'failures="1"'),
      { skipped: 1 },
    ],
    [
      "tags in comments and in output",
      suite(`<!-- ${PASS} --><system-out>${PASS}<error/><![CDATA[${PASS}]]></system-out>`),
      {},
    ],
    [
      "namespace prefixes",
      '<j:testsuite xmlns:j="urn:j"><j:testcase><j:failure/></j:testcase></j:testsuite>',
      { failed: 1 },
    ],
    [
      "a node:test case that is only named like a file",
      '<testsuites><testcase name="a.js" classname="test" file="/p/data.js"/></testsuites>',
      { passed: 1 },
    ],
  ])("%s", async (_, report, expected) => {
    expect((await judgeReport("junit", report)).tests).toEqual(counts(expected));
  });

  function judgeMany(expectations, files) {
    const cwd = folder(files);
    const reports = Object.keys(files).map((path) => ({
      format: path.endsWith(".tap") ? "tap" : "junit",
      path,
      location: join(cwd, path),
    }));
    return createChecker(expectations, { cwd }).judge(reports, unmasked);
  }

  test("sums reports, hashes each and applies both limits", async () => {
    const files = { "a.xml": suite(PASS + SKIP), "b.tap": "1..2\nok\nok # skip\n" };
    const expectations = { junit: ["*.xml"], tap: ["*.tap"] };

    expect(await judgeMany({ ...expectations, minTests: 2, maxSkipped: 2 }, files)).toEqual({
      tests: counts({ passed: 2, skipped: 2 }),
      hasFailingTest: false,
      testList: { bytes: expect.any(Buffer), unnamed: { passed: 0, skipped: 0 } },
      failures: [],
      reports: Object.entries(files).map(([path, text]) => ({
        path,
        hash: createHash("sha256").update(text).digest("hex"),
      })),
      unmet: [],
    });
    expect((await judgeMany({ ...expectations, minTests: 3, maxSkipped: 1 }, files)).unmet).toEqual(
      [
        { code: "too-few-tests", executed: 2, minTests: 3 },
        { code: "too-many-skipped", skipped: 2, maxSkipped: 1 },
      ],
    );
  });

  test("a report demands one executed test unless minTests is 0", async () => {
    const files = { "a.xml": suite(SKIP) };
    expect((await judgeMany({ junit: ["*"] }, files)).unmet).toEqual([
      { code: "too-few-tests", executed: 0, minTests: 1 },
    ]);
    expect((await judgeMany({ junit: ["*"], minTests: 0 }, files)).unmet).toEqual([]);
  });

  test("a missing or invalid report is not mistaken for too few tests", async () => {
    const files = { "a.xml": suite(PASS), "b.xml": "" };
    expect((await judgeMany({ junit: ["*"], tap: ["t"], minTests: 9 }, files)).unmet).toEqual([
      { code: "report-missing", source: "tap" },
      invalid("it is empty", "b.xml"),
    ]);
  });
});

describe("files as they are really written", () => {
  const declared = (encoding) => `<?xml version="1.0" encoding="${encoding}"?>\n${failing("no")}`;

  test.each([
    ["a UTF-8 BOM", `\ufeff${declared("UTF-8")}`],
    ["UTF-16 under a stale declaration", Buffer.from(`\ufeff${declared("UTF-8")}`, "utf16le")],
    ["big-endian UTF-16", Buffer.from(`\ufeff${declared("UTF-16")}`, "utf16le").swap16()],
    ["UTF-16 with no BOM", Buffer.from(declared("UTF-16"), "utf16le")],
    ["UTF-8 that claims to be UTF-16", declared("utf-16")],
    ["Latin-1", Buffer.from(declared("ISO-8859-1"), "latin1")],
    ["an unknown encoding", declared("x-house-style")],
    ["a blank first line", `\r\n${declared("UTF-8")}`],
    ["a DTD", `<!DOCTYPE testsuite SYSTEM "junit.dtd">${failing("no")}`],
    ["raw colour codes and controls", failing("\x1b[31mno\x1b[0m\0\b")],
    ["escaped colour codes and controls", failing("&#27;[31mno&#x1B;[0m&#0;")],
    ["a stack trace", failing("no\n    at cart.js:1:1")],
  ])("%s", async (_, report) => {
    const { failures, unmet } = await judgeReport("junit", report);
    expect(failures).toEqual([{ name: "café", message: "no" }]);
    expect(unmet).toEqual([{ code: "tests-failed", failed: 1, total: 1 }]);
  });

  test("a surrogate pair written as two references", async () => {
    const { failures } = await judgeReport("junit", failing("&#55356;&#57225;"));
    expect(failures[0].message).toBe("🎉");
  });

  test.each([
    ["CDATA", "<![CDATA[", "]]>"],
    ["text", "", ""],
    ["a comment", "<!--", "-->"],
    ["an attribute", '<b c="', '"/>'],
  ])("%s of any length is not kept whole", (_, start, end) => {
    const lengths = [];
    const note = (text = "") => lengths.push(text.length);
    const xml = new XmlStream({
      open: (_, { c }) => note(c),
      close() {},
      text: note,
      comment: note,
    });
    for (const piece of ["<a>", start, ...Array(30).fill("x".repeat(65_536)), end, "</a>"]) {
      xml.write(piece);
    }
    xml.end();
    expect(Math.max(...lengths)).toBe(32_768);
  });
});

describe("refusals", () => {
  test.each([
    [`<testsuite>\n${PASS}\n<testc`, "line 3: it is cut off before its closing tags"],
    ["\n<html/>", "line 2: its root is <html>, where JUnit XML has <testsuites> or <testsuite>"],
    ['{"tests": 1}', "line 1: it starts with text that is not XML"],
    ["<\0\0\0t\0\0\0", "line 1: it is binary or UTF-32; write it as UTF-8"],
    [
      suite(PASS) + suite(PASS),
      "line 3: it is not well-formed XML (documents may contain only one root)",
    ],
    [failing("a & b\n\nc"), 'line 2: a bare "&" must be written as "&amp;"'],
    [failing("a &# b\n<error/>\n;"), 'line 2: a bare "&" must be written as "&amp;"'],
    [
      `<!DOCTYPE testsuite [<!ENTITY pass '${PASS}'>]>${suite("&pass;")}`,
      "line 2: it uses an entity that XML does not predefine, and DTD entities are never expanded",
    ],
    ["<testsuite>".repeat(257), "line 1: it is nested more than 256 levels deep"],
    [`<${"a".repeat(200_000)}/>`, "line 1: a name is far too long for a test report"],
    [
      `<a ${'b="" '.repeat(50_000)}/>`,
      "line 1: an element has far too many attributes for a test report",
    ],
  ])("refusal %#", async (report, cause) => {
    expect(await judgeReport("junit", report)).toMatchObject({
      tests: null,
      unmet: [invalid(cause)],
    });
  });

  test("256 levels are allowed", async () => {
    const report = "<testsuite>".repeat(255) + PASS + "</testsuite>".repeat(255);
    expect((await judgeReport("junit", report)).unmet).toEqual([]);
  });

  test("a file past 1 GiB, a folder and a file that has gone", async () => {
    const root = folder({ large: suite(PASS) });
    truncateSync(join(root, "large"), 2 ** 30 + 1);
    const unmet = async (name) => (await judgeFile("junit", join(root, name))).unmet;
    expect(await unmet("large")).toEqual([invalid("it is larger than the limit of 1 GiB")]);
    expect(await unmet(".")).toEqual([invalid("it is not a regular file")]);
    expect(await unmet("gone")).toEqual([
      invalid("it cannot be read (ENOENT: no such file or directory)"),
    ]);
  });

  test.skipIf(process.platform === "win32")("a FIFO does not block", async () => {
    const fifo = join(folder(), "fifo");
    execFileSync("mkfifo", [fifo]);
    expect((await judgeFile("junit", fifo)).unmet).toEqual([invalid("it is not a regular file")]);
  });
});

describe("failures", () => {
  const mask = (text) => text.replaceAll("made-up-secret", "***");

  test("only the first five are kept", async () => {
    const cases = [..."abcdefg"].map((name) => `<testcase name="${name}"><error/></testcase>`);
    const { failures, unmet } = await judgeReport("junit", suite(cases.join("")));
    expect(failures.map(({ name }) => name)).toEqual([..."abcde"]);
    expect(unmet).toEqual([{ code: "tests-failed", failed: 7, total: 7 }]);
  });

  test("a secret is masked before the text is shortened", async () => {
    const text = `${"x".repeat(290)}made-up-&#27;[1msecret${"y".repeat(99)}`;
    const report = suite(`<testcase name="${text}"><failure message="${text}"/></testcase>`);
    const shown = `${"x".repeat(290)}***yyyyyy…`;
    const { failures } = await judgeReport("junit", report, mask);
    expect(failures).toEqual([{ name: shown, message: shown }]);
  });

  test("a cause is masked", async () => {
    const { unmet } = await judgeReport("junit", "<made-up-secret/>", mask);
    expect(unmet[0].cause).toContain("<***>");
  });
});
