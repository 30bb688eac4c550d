import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { manifestText } from "../../src/inputs/manifest.ts";
import { manifestDistance } from "../../src/inputs/manifest-distance.ts";
import { FAILING, FICKLE } from "../sharing/team.ts";
import { project, sh } from "../support/project.ts";

test("the run nearest to the current inputs explains, and the latest on a tie", async () => {
  const p = project({ tasks: { t: sh("grep -q good a.js") }, files: { "a.js": "good" } });
  await p.ok("run");
  p.write("a.js", "bad");
  await p.cli("run");

  p.write("a.js", "good again");
  expect(await p.verdict("t")).toBe("failed exit-code inputs-changed");

  p.writeAll({ "a.js": "good", "b.js": "" });
  expect(await p.status("t")).toMatchObject({
    status: "pending",
    reasons: [{ code: "inputs-changed", added: ["b.js"], modified: [] }],
  });
});

test("the distance between manifests is the number of files that differ", () => {
  const versions = fc.array(fc.constantFrom("a", "a", "a", "a", "b", undefined), {
    maxLength: 150,
    size: "max",
  });
  const manifestOf = (files) => {
    const line = (version, at) => ({ type: "f", hash: version.repeat(64), path: `${1000 + at}` });
    return Buffer.from(manifestText(files.flatMap((one, at) => (one ? [line(one, at)] : []))));
  };
  const property = fc.property(versions, versions, fc.nat(200), (a, tail, kept) => {
    const b = [...a.slice(0, kept), ...tail];
    const differing = [...Array(400).keys()].filter((at) => a[at] !== b[at]).length;
    expect(manifestDistance(manifestOf(a), manifestOf(b), 1000)).toBe(differing);
    expect(manifestDistance(manifestOf(a), manifestOf(b), 3)).toBe(Math.min(3, differing));
  });
  fc.assert(property, { seed: 1 });
});

test("log warns when another run decides, and gives the command for that one", async () => {
  const p = project({ tasks: { t: sh("cat a") }, files: { a: "first" } });
  await p.ok("run");
  p.write("a", "second");
  await p.ok("run");
  await p.ok("log", "t");
  p.write("a", "first");

  const { code, stdout, stderr } = await p.cli("log", "t");

  expect([code, stdout]).toEqual([0, "second"]);
  const [, advice] = /checkpoint (log .*)/.exec(stderr);
  expect((await p.ok(...advice.split(" "))).stdout).toBe("first");
});

test("a later unsigned pass does not hide a signed one, nor lift a failure for it", async () => {
  const p = project({ tasks: { t: FICKLE }, files: { a: "" } });
  const [key, signers] = ["key", "signers"].map((name) => join(p.home, name));
  execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);
  p.write("../signers", `me@example.com ${readFileSync(`${key}.pub`, "utf8")}`);
  const reasons = async () => {
    const { json } = await p.cli("verify", "--signers", signers, "--json");
    return json.tasks[0].reasons.map(({ code }) => code);
  };
  await p.ok("run", "--sign", key);

  await p.ok("run", "t");
  expect(await reasons()).toEqual([]);

  await p.cli("run", "t", FAILING);
  await p.ok("run", "t");
  expect(await reasons()).toEqual(["unsigned"]);
});
