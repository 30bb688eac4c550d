import { mkdirSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "../support/project.ts";
import { inputsOf } from "./listing.ts";

const LONG = "n".repeat(200);

/** A repository that tracks files which its rules ignore, and options under which git is absent. */
function repository(format = "sha1") {
  const p = project({
    tasks: { t: ["true"] },
    files: {
      ".gitignore": "*.gen\ndist/\n",
      [`${LONG}.gen`]: "",
      "dist/deep/kept": "",
      "dist/deep/built": "",
      "loose.gen": "",
      "z.gen": "",
    },
  });
  p.git("init", "-q", `--object-format=${format}`);
  p.git("add", "-f", "checks", ".gitignore", `${LONG}.gen`, "dist/deep/kept");
  mkdirSync(p.path("../bin"));
  symlinkSync(process.execPath, p.path("../bin/node"));
  return { p, withoutGit: { env: { PATH: p.path("../bin") } } };
}

test.each([
  ["a plain index", "sha1", "--index-version=2"],
  ["compressed paths and SHA-256", "sha256", "--index-version=4"],
  ["a split index", "sha1", "--split-index"],
])("without git, tracked files that a rule ignores stay inputs: %s", async (_, format, flag) => {
  const { p, withoutGit } = repository(format);
  p.git("update-index", flag);
  // Such an entry has longer flags.
  p.git("add", "-f", "--intent-to-add", "z.gen");

  const { json } = await p.cli("inspect", "t", "--files", "--json", withoutGit);

  expect(json.inputs[0].files).toEqual([".gitignore", "dist/deep/kept", `${LONG}.gen`, "z.gen"]);
});

test("an index that cannot be read is an error", async () => {
  const { p, withoutGit } = repository();
  p.write(".git/index", "DIRC\0\0\0\x02\x7f\0\0\0");
  const { code, stderr } = await p.cli("status", withoutGit);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/damaged.*Install git\.\n$/s)]);
});

test("a rule with too many stars to match quickly hides nothing", async () => {
  const long = "a".repeat(200);
  const p = project({
    tasks: { t: ["true"] },
    files: {
      ".gitignore": "*a*a*a*a*a*a*a*b\n*.log\n",
      "kept/.gitignore": "!*a*a*a*a*a*a*a*.log\n",
      [long]: "",
      "hidden.log": "",
      [`kept/${long}.log`]: "",
    },
  });
  await p.ok("run");
  expect(inputsOf(p, "t")).toEqual([".gitignore", long, "kept/.gitignore", `kept/${long}.log`]);
});
