import { createHash } from "node:crypto";
import { once } from "node:events";
import { chmodSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { expect, test } from "vitest";
import { SharedReadings } from "../../src/inputs/parallel/shared-readings.ts";
import { REPOSITORY } from "../support/cli.ts";
import { project } from "../support/project.ts";

const sha256 = (text) => createHash("sha256").update(text).digest("hex");

test("a list long enough for two threads hashes as one thread would", async () => {
  const lines = [];
  const p = project({ tasks: { t: { argv: ["true"], files: ["src"], normalizeEol: true } } });
  for (let number = 10_000; number < 31_000; number++) {
    const text = number === 30_990 ? "x".repeat(2 ** 21) : `${number}\n`;
    const isExecutable = number % 7 === 0;
    p.write(
      `src/${number}`,
      number % 11 === 0 ? text.replace("\n", "\r\n") : text,
      isExecutable ? 0o755 : 0o644,
    );
    lines.push(`${isExecutable ? "x" : "f"} ${sha256(text)} src/${number}\n`);
  }

  await p.ok("run");

  expect(p.record("t").beforeHashes.src).toBe(sha256(lines.join("")));
});

test.each([true, false])(
  "the worker fills the plain rows and leaves the rest (hashing: %s)",
  async (hashes) => {
    const p = project({ files: { first: "", a: "one", b: "two" } });
    chmodSync(p.path("b"), 0o755);
    const locations = [p.path("first"), p.path("a"), p.path("absent"), "", p.path("b")];
    const readings = new SharedReadings(locations.length);

    const assignment = {
      rows: locations.length,
      firstRow: 0,
      locations: locations.join("\0"),
      hashes,
      normalizesEol: false,
      memory: readings.memory,
    };
    const worker = new Worker(join(REPOSITORY, "dist", "hash-worker.cjs"));
    worker.postMessage(assignment);
    await once(worker, "exit");

    const rows = locations.map((_, row) => readings.advanceTo(row));
    expect(rows.map(Boolean)).toEqual([false, true, false, false, true]);
    expect(lstatSync(p.path("a"))).toMatchObject(rows[1]);
    expect(lstatSync(p.path("b"))).toMatchObject(rows[4]);
    expect(readings.hashIn(4) === sha256("two")).toBe(hashes);
  },
);
