import type { HandoffReport } from "../../src/report/types.ts";
import { nextFields } from "../../src/status/next-step.ts";

/** Whatever could end a quotation, or be obeyed, in some format. Each piece says EVIL. */
export const HOSTILE = [
  "``` EVIL ```` | EVIL \\| EVIL",
  "</pre></code></details></summary><script>EVIL</script><img src=x onerror=EVIL>",
  "\"><EVIL a='b'>]]><!-- &EVIL; @EVIL #1 [EVIL](https://EVIL.example) www.EVIL.example",
  `${"`".repeat(300)}\n${"`".repeat(300)}\n# EVIL\r::error::EVIL\n ::warning::EVIL ##[error]EVIL`,
  "\x00\x07\x1b[31mEVIL\u202e\ufffe\udc80",
].join("\n");

export function sampleTask(name, status, { text = "text", demanded = true } = {}) {
  const hasPassed = status === "passed";
  const run = {
    runId: "1-0000abcd",
    argv: ["sh", "-c", text],
    cwd: text,
    status: status === "pending" ? "passed" : status,
    exitCode: hasPassed ? 0 : 1,
    signal: null,
    startedAt: "2026-12-25T03:00:00.000Z",
    checkedAt: "2026-12-25T03:00:01.200Z",
    durationMs: 1200,
    logHash: "ab".repeat(32),
    tests: {
      total: 3,
      passed: hasPassed ? 3 : 2,
      failed: hasPassed ? 0 : 1,
      errored: 0,
      skipped: 0,
    },
    failures: status === "failed" ? [{ name: text, message: text }] : [],
    reasons: [],
    platform: "linux-x64",
  };
  const reason = { code: "some-reason", message: text, hint: text, modified: [`${text}.js`] };
  return {
    name,
    status,
    required: demanded,
    demanded,
    description: text,
    ...nextFields(hasPassed ? null : { kind: "run", tasks: [name] }),
    reasons: hasPassed || status === "running" ? [] : [reason],
    run,
    latest: true,
    guide: hasPassed ? null : `checks/${name}.md`,
    guideText: hasPassed ? null : text,
    argv: run.argv,
    manual: false,
    outdated: status === "pending",
    log: { path: `evidence/${name}.log`, condition: "intact", text, truncated: false },
    history: ["passed", "failed", "unverified", run.status].map((past, index) => ({
      runId: `${index}-0000abcd`,
      startedAt: run.startedAt,
      status: past,
      durationMs: past === "unverified" ? null : 400 * (index + 1),
      imported: index === 0,
    })),
  };
}

/** A report with every part, and `text` wherever outside text can stand. */
export function sampleReport(text = "text", overrides = {}): HandoffReport {
  const statuses = ["passed", "pending", "failed", "unverified", "running"];
  const file = { path: text, change: "added", coveredBy: [], needsCheck: true };
  return {
    version: 1,
    ok: false,
    root: `/${text}`,
    branch: text,
    commit: "c".repeat(40),
    profile: null,
    selection: "required",
    ...nextFields({ kind: "run", tasks: [] }),
    generatedAt: "2026-12-25T04:00:00.000Z",
    generatorVersion: "1.0.0",
    judged: { kind: "working-tree" },
    signers: null,
    note: { branch: text, text, writtenAt: "2026-12-25T02:00:00.000Z" },
    tasks: statuses.map((status) => sampleTask(`is_${status}`, status, { text })),
    findings: ["blocks", "warns", "waived"].map((effect) => ({
      code: "weakened",
      task: "is_passed",
      message: text,
      paths: [`${text}.json`],
      effect,
    })),
    uncommitted: [text],
    base: {
      ref: text,
      mergeBase: "b".repeat(40),
      changedFiles: [file, { ...file, coveredBy: ["is_passed"] }],
      testCounts: [{ task: "is_passed", base: null, now: 3 }],
    },
    diff: `diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-old\n+${text}\n`,
    ...overrides,
  };
}
